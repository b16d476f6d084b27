// What can be read off an adapter that npm installed, without starting it.
import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { z } from 'zod';
import { ADAPTER_PACKAGE, SDK_PACKAGE, type Versions } from '#shared/pin.ts';
import { versionSchema } from '#shared/releases/release.ts';

/** The last line of the .cmd file that npm writes on Windows in place of a link. */
const SHIM_CALL = /"%_prog%" +"%dp0%\\([^"]+)" %\*/;

const adapterSchema = z.object({ name: z.literal(ADAPTER_PACKAGE), version: versionSchema });
const sdkSchema = z.object({ claudeCodeVersion: versionSchema });

/** Null for whatever is not laid out as npm does it, such as a wrapper. */
function orNull<T>(read: () => T): T | null {
  try {
    return read();
  } catch {
    return null;
  }
}

export function scriptOfShim(path: string): string | null {
  const target = /\.cmd$/i.test(path) && orNull(() => SHIM_CALL.exec(readFileSync(path, 'utf8')));
  return target ? join(path, '..', ...String(target[1]).split('\\')) : null;
}

export function packagedVersions(path: string): Versions {
  const manifestIn = (folder: string): unknown =>
    JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const script = orNull(() => realpathSync(scriptOfShim(path) ?? path)) ?? path;
  const adapter = orNull(() => adapterSchema.parse(manifestIn(join(script, '../..'))).version);
  const sdk = (): unknown => manifestIn(join(createRequire(script).resolve(SDK_PACKAGE), '..'));
  return {
    adapter,
    claude_code: adapter && orNull(() => sdkSchema.parse(sdk()).claudeCodeVersion),
  };
}
