// Where this machine keeps Claude Code's session files.
import { lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { unique } from '#shared/base/collections.ts';
import { abbreviateHome, expandHome } from '../base/home.ts';
import type { Context } from '../context/context.ts';
import { orUndefined } from '../platform/primitives.ts';
import { learnAccount } from '../runtime/environment.ts';

/** Claude Desktop has a folder for each account, organisation and session above a `.claude`. */
const DESKTOP_DEPTH = 6;
const FOLDER_VARIABLES = ['CLAUDE_CONFIG_DIR', 'XDG_CONFIG_HOME', 'APPDATA'];

/** A link that leads nowhere counts, so that it is named. */
function isThere(path: string): boolean {
  return orUndefined(() => lstatSync(path)) !== undefined;
}

/** Claude Code takes CLAUDE_CONFIG_DIR as one path, and other tools as a list. */
function listedFoldersOf({ env, home }: Context): string[] {
  const given = env.CLAUDE_CONFIG_DIR ?? '';
  const listed = isThere(given) ? [given] : given.split(',');
  return listed.map((path) => expandHome(path.trim(), home)).filter(Boolean);
}

function configFoldersOf(context: Context): string[] {
  const { env, home } = context;
  return unique(
    [
      ...listedFoldersOf(context),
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

function projectRootsOf(context: Context): string[] {
  return configFoldersOf(context).map((folder) =>
    basename(folder) === 'projects' && !isThere(join(folder, 'projects'))
      ? folder
      : join(folder, 'projects'),
  );
}

/** Whether they exist or not. */
export function sessionRootsOf(context: Context): string[] {
  return [...projectRootsOf(context), ...desktopFoldersOf(context)];
}

interface SessionFolder {
  /** It can be shown: the folders below Claude Desktop's are named after the account. */
  root: string;
  /** The folders at or under it that hold session files. */
  paths: string[];
}

export function findFolders(context: Context): SessionFolder[] {
  return [
    ...projectRootsOf(context).map((root) => ({ root, paths: [root].filter(isThere) })),
    ...desktopFoldersOf(context).map((root) => ({
      root,
      paths: projectFoldersUnder(root, DESKTOP_DEPTH),
    })),
  ].filter(({ paths }) => paths.length > 0);
}

/** A project's folder can be named after the organisation of any login on this machine. */
export function learnAccounts(context: Context, projectFolders: string[]): void {
  const folders = ['', ...configFoldersOf(context), ...projectFolders.map((path) => dirname(path))];
  for (const CLAUDE_CONFIG_DIR of unique(folders))
    learnAccount({ ...context, env: { ...context.env, CLAUDE_CONFIG_DIR } });
}

export interface FolderNames {
  shown: string;
  /** A path that the user chose can name them or their employer, so an export names its variable. */
  exported: string;
}

export function namesOf(context: Context, { root }: SessionFolder): FolderNames {
  const { env, home, scrubber } = context;
  const path = abbreviateHome(root, home);
  if (sessionRootsOf({ ...context, env: {} }).includes(root))
    return { shown: path, exported: path };
  const variable = FOLDER_VARIABLES.find((name) =>
    sessionRootsOf({ ...context, env: { [name]: env[name] } }).includes(root),
  );
  return { shown: scrubber.scrub(path), exported: `$${variable}` };
}

/** For the screen only. */
export function describeMissing(context: Context): string | null {
  const missing = listedFoldersOf(context).filter((path) => !isThere(path));
  if (missing.length === 0) return null;
  const paths = missing.map((path) => abbreviateHome(path, context.home)).join(', ');
  return context.scrubber.scrub(`CLAUDE_CONFIG_DIR names a folder that does not exist: ${paths}`);
}
