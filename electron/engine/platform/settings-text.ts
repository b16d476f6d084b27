import { readFileSync } from 'node:fs';
import { orUndefined } from './primitives.ts';

/**
 * One of Claude Code's settings files, or nothing if it is absent. Claude Code also obeys a file in
 * UTF-16, as PowerShell saves it, so a gateway in such a file must not go unseen.
 */
export function settingsText(path: string): string {
  const bytes = orUndefined(() => readFileSync(path));
  return new TextDecoder(bytes?.[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
}
