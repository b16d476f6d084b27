// Where this machine keeps Claude Code's session files.
import { lstatSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { unique } from '#shared/base/collections.ts';
import { expandHome } from '../base/home.ts';
import type { Context } from '../context/context.ts';
import { orUndefined } from '../platform/primitives.ts';

/** Claude Desktop has a folder for each account, organisation and session above a `.claude`. */
const DESKTOP_DEPTH = 6;

/** A link that leads nowhere counts, so that it is named. */
function isThere(path: string): boolean {
  return orUndefined(() => lstatSync(path)) !== undefined;
}

/** Claude Code takes CLAUDE_CONFIG_DIR as one path, and other tools as a list. */
export function configFoldersOf({ env, home }: Context): string[] {
  const given = env.CLAUDE_CONFIG_DIR ?? '';
  const listed = [...(isThere(given) ? [given] : []), ...given.split(',')];
  return unique(
    [
      ...listed.map((path) => expandHome(path.trim(), home)).filter(Boolean),
      join(home, '.claude'),
      join(env.XDG_CONFIG_HOME || join(home, '.config'), 'claude'),
      join(home, '.config', 'claude'),
    ].map((path) => resolve(path)),
  );
}

function desktopFoldersOf({ env, home }: Context): string[] {
  const appData = [
    join(home, 'Library', 'Application Support'),
    join(home, '.config'),
    env.APPDATA,
  ];
  return appData
    .filter((folder) => folder !== undefined)
    .map((folder) => join(folder, 'Claude', 'local-agent-mode-sessions'));
}

/** Beside them lie a session's own files, some of which also end in .jsonl. */
function projectFoldersUnder(folder: string, depth: number): string[] {
  const projects = join(folder, '.claude', 'projects');
  if (isThere(projects)) return [projects];
  const entries = depth > 0 ? orUndefined(() => readdirSync(folder, { withFileTypes: true })) : [];
  return (entries ?? [])
    .filter((entry) => entry.isDirectory() && entry.name !== 'node_modules')
    .flatMap(({ name }) => projectFoldersUnder(join(folder, name), depth - 1));
}

export interface SessionFolder {
  /** It can be shown: the folders below Claude Desktop's are named after the account. */
  root: string;
  /** The folders at or under it that hold session files. Empty if there is none. */
  find: () => string[];
}

export function sessionFoldersOf(context: Context): SessionFolder[] {
  const projects = configFoldersOf(context).map((folder) =>
    basename(folder) === 'projects' && !isThere(join(folder, 'projects'))
      ? folder
      : join(folder, 'projects'),
  );
  return [
    ...projects.map((root) => ({ root, find: () => [root].filter(isThere) })),
    ...desktopFoldersOf(context).map((root) => ({
      root,
      find: () => projectFoldersUnder(root, DESKTOP_DEPTH),
    })),
  ];
}
