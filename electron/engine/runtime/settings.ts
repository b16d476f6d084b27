// Claude Code's settings files. Names are reported from them, and never values.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { unique } from '#shared/base/collections.ts';
import { tryJson } from '#shared/base/input.ts';
import type { Warning } from '#shared/messages/warnings.ts';
import type { Scrubber } from '#shared/base/scrub.ts';
import { lenient, wireText } from '#shared/trace/keep.ts';
import { SYSTEM } from '../platform/current.ts';
import { settingsText } from '../platform/settings-text.ts';
import type { System } from '../platform/system.ts';

const settingsSchema = z.looseObject({
  env: z.record(z.string(), z.coerce.string()).catch({}),
  mcpServers: lenient(z.looseObject({})),
  oauthAccount: lenient(z.object({ organizationName: wireText })),
});
export type Settings = z.infer<typeof settingsSchema>;

function parseSettings(text: string): Settings {
  return tryJson(settingsSchema, text) ?? { env: {} };
}

export function readSettings(path: string): Settings {
  return parseSettings(settingsText(path));
}

/** An administrator's settings apply to every session, whatever its options say. */
export async function readManagedSettings(
  configFolder: string,
  { managedFolder, managedPreferences }: System = SYSTEM,
): Promise<Settings[]> {
  const dropIns = join(managedFolder, 'managed-settings.d');
  const paths = [
    join(managedFolder, 'managed-settings.json'),
    join(configFolder, 'remote-settings.json'),
    ...(await readdir(dropIns).catch(() => [])).map((name) => join(dropIns, name)),
  ];
  const files = paths.filter((path) => path.endsWith('.json')).map(readSettings);
  return [...files, ...(await managedPreferences()).map(parseSettings)];
}

export function managedWarnings(managed: Settings[], { scrub }: Scrubber): Warning[] {
  const names = unique(managed.flatMap(({ env, ...rest }) => [rest, env].flatMap(Object.keys)));
  return names.length > 0 ? [{ code: 'managed_settings', names: names.map(scrub) }] : [];
}
