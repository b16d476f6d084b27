// Claude Code's settings files. Names are reported from them, and never values.
import { readFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { unique } from '#shared/collections.ts';
import { tryJson } from '#shared/input.ts';
import type { Notice } from '#shared/schemas.ts';
import { truncate } from '#shared/text.ts';
import { lenient, wireText } from '#shared/trace/keep.ts';

export function managedFolder(platform: NodeJS.Platform): string {
  if (platform === 'darwin') return '/Library/Application Support/ClaudeCode';
  return platform === 'win32' ? String.raw`C:\Program Files\ClaudeCode` : '/etc/claude-code';
}

const settingsSchema = z.looseObject({
  env: z.record(z.string(), z.coerce.string()).catch({}),
  mcpServers: lenient(z.looseObject({})),
  oauthAccount: lenient(z.object({ organizationName: wireText })),
});
export type Settings = z.infer<typeof settingsSchema>;

export async function readSettings(path: string): Promise<Settings> {
  const text = await readFile(path).then((bytes) => new TextDecoder().decode(bytes), String);
  return tryJson(settingsSchema, text) ?? { env: {} };
}

/** An administrator's settings apply to every session, whatever its options say. */
export async function managedNotices(
  configFolder: string,
  folder: string = managedFolder(process.platform),
): Promise<Notice[]> {
  const dropIns = join(folder, 'managed-settings.d');
  const paths = [
    join(folder, 'managed-settings.json'),
    join(configFolder, 'remote-settings.json'),
    ...(await readdir(dropIns).catch(() => [])).map((name) => join(dropIns, name)),
  ];
  const files = await Promise.all(paths.filter((path) => path.endsWith('.json')).map(readSettings));
  const names = unique(files.flatMap(({ env, ...rest }) => [rest, env].flatMap(Object.keys)));
  if (names.length === 0) return [];
  const message = `Managed settings cannot be set aside, and may shape the requests: ${truncate(names.join(', '), 500)}.`;
  return [{ code: 'managed_settings', message }];
}
