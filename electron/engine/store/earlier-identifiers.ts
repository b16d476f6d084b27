// Runs and audits that an earlier release stored can hold identifiers that it did not recognise.
// They are removed as the entry is read, so that no export has them.
import { CLOUD_ACCOUNT } from '#shared/base/scrub.ts';

/** The warning with which an import named the unrelated files of a folder. */
const STRAY_FILES = /(?<="Left out, as no conversation in a known form): (?:[^"\\]|\\.)*/g;

/** Takes and gives JSON. A trace can be very long, so each pattern runs only where it can match. */
export function withoutEarlierIdentifiers(json: string): string {
  const hasCloudModel = json.includes('arn:aws') || json.includes('/locations/');
  const text = hasCloudModel ? json.replace(CLOUD_ACCOUNT, '[id]') : json;
  return text.includes('no conversation in a known form') ? text.replace(STRAY_FILES, '.') : text;
}
