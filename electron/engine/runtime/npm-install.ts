// What can be read off an adapter that npm installed, without starting it.
import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { z } from 'zod';
import { SDK_PACKAGE, type Versions } from '#shared/pin.ts';
import { versionSchema } from '#shared/schemas.ts';

/** The last line of the .cmd file that npm writes on Windows in place of a link. */
const SHIM_CALL = /"%_prog%" +"%dp0%\\([^"]+)" %\*/;

const adapterSchema = z.object({
  name: z.string().regex(/\/claude-(?:agent|code)-acp$/),
  version: versionSchema,
  bin: z.record(z.string(), z.string()),
});
const sdkSchema = z.object({ claudeCodeVersion: versionSchema });

/** Null for whatever is not laid out as npm does it. */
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

function manifestIn(folder: string): unknown {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

/** Null unless the path leads to the package's own script. A wrapper can start anything. */
export function npmInstallAt(path: string): (Versions & { script: string }) | null {
  return orNull(() => {
    const script = realpathSync(scriptOfShim(path) ?? path);
    const folder = join(script, '../..');
    const { version, bin } = adapterSchema.parse(manifestIn(folder));
    if (!Object.values(bin).some((one) => join(folder, one) === script)) return null;
    const sdk = (): string => join(createRequire(script).resolve(SDK_PACKAGE), '..');
    const claude_code = orNull(() => sdkSchema.parse(manifestIn(sdk())).claudeCodeVersion);
    return { script, adapter: version, claude_code };
  });
}
