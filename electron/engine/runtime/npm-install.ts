// What can be read off an adapter that npm installed, without starting it.
import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { z } from 'zod';
import { SDK_PACKAGE, type Versions } from '#shared/base/pin.ts';
import { versionSchema } from '#shared/base/schemas.ts';
import { orUndefined } from '../platform/primitives.ts';

/** The last line of the .cmd file that npm writes on Windows in place of a link. */
const SHIM_CALL = /"%_prog%" +"%dp0%\\([^"]+)" %\*/;

const adapterSchema = z.object({
  name: z.string().regex(/\/claude-(?:agent|code)-acp$/),
  version: versionSchema,
  bin: z.record(z.string(), z.string()),
});
const sdkSchema = z.object({ claudeCodeVersion: versionSchema });

/** The path may be that of the .cmd file, or of the shell script that npm writes beside it. */
export function scriptOfShim(path: string): string | null {
  const shim = /\.cmd$/i.test(path) ? path : `${path}.cmd`;
  const target = orUndefined(() => SHIM_CALL.exec(readFileSync(shim, 'utf8')));
  return target ? join(path, '..', ...String(target[1]).split('\\')) : null;
}

function manifestIn(folder: string): unknown {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

export type NpmInstall = Versions & { script: string; sdkFolder?: string };

function readInstall(path: string): NpmInstall | null {
  const script = realpathSync(scriptOfShim(path) ?? path);
  const folder = join(script, '../..');
  const { version, bin } = adapterSchema.parse(manifestIn(folder));
  if (!Object.values(bin).some((one) => join(folder, one) === script)) return null;
  const sdkFolder = orUndefined(() => join(createRequire(script).resolve(SDK_PACKAGE), '..'));
  const sdk = sdkFolder ? orUndefined(() => sdkSchema.parse(manifestIn(sdkFolder))) : undefined;
  return { script, adapter: version, claude_code: sdk?.claudeCodeVersion ?? null, sdkFolder };
}

/** Null unless the path leads to the package's own script. A wrapper can start anything. */
export function npmInstallAt(path: string): NpmInstall | null {
  return orUndefined(() => readInstall(path)) ?? null;
}
