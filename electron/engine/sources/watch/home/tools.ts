// What lets a client's tools work in the rehearsal's home: copies of their small configuration
// files, and variables that lead to the user's toolchains and download caches.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { expandHome } from '../../../base/home.ts';
import { isInside } from '../../../platform/paths.ts';
import { orUndefined } from '../../../platform/primitives.ts';
import type { Environment } from '../../../platform/system.ts';
import { baseFolders, toolchainFolders } from '../../../platform/toolchains.ts';
import type { Stage } from '../../../launch/stage.ts';
import { copyIfPresent } from './copy.ts';

const IN_HOME =
  /^\.(?:gitconfig.*|gitignore.*|gitattributes|npmrc|yarnrc(?:\.yml)?|bunfig\.toml|asdfrc|tool-versions|nvmrc|(?:node|python|ruby)-version|mise\.toml)$/;
const IN_CONFIG = ['git', 'mise', 'pnpm', 'pip', 'uv'];

/** Each names one file, and has this place in the home folder when it is unset. */
const FILE_VARIABLES = {
  GIT_CONFIG_GLOBAL: '.gitconfig',
  npm_config_userconfig: '.npmrc',
  NPM_CONFIG_USERCONFIG: '.npmrc',
};
/** Programs write where these point, whatever HOME says. */
const FOLDER_VARIABLES = [
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'XDG_STATE_HOME',
  'XDG_CACHE_HOME',
  'ZDOTDIR',
];

/** The same place in the rehearsal's home. Undefined for a path outside the user's. */
function relocated(path: string | undefined, { context, scratch }: Stage): string | undefined {
  if (!path || isInside(path, scratch.root)) return path;
  return isInside(path, context.home)
    ? join(scratch.home, relative(context.home, path))
    : undefined;
}

/** In the rehearsal's copy of .npmrc, "~" would mean the wrong home. */
function npmPath(name: string, { context: { env, home } }: Stage): string | undefined {
  const file = env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG ?? join(home, '.npmrc');
  const text = orUndefined(() => readFileSync(file, 'utf8')) ?? '';
  const line = new RegExp(`^\\s*${name}\\s*=\\s*["']?(.*?)["']?\\s*$`, 'm');
  const stored = line.exec(text)?.[1]?.replace(/^\$\{HOME\}/, '~');
  const value = env[`npm_config_${name}`] ?? env[`NPM_CONFIG_${name.toUpperCase()}`] ?? stored;
  return value ? expandHome(value, home) : undefined;
}

/** To be laid over `env`, which is a client's, or that with which an editor starts the adapter. */
export function toolVariables(env: Environment, stage: Stage): Environment {
  const { env: users, home } = stage.context;
  const variables: Environment = {
    npm_config_cache: env.npm_config_cache ?? npmPath('cache', stage) ?? join(home, '.npm'),
    npm_config_cafile: env.npm_config_cafile ?? npmPath('cafile', stage),
  };
  for (const [name, folders] of Object.entries(toolchainFolders(users, home)))
    variables[name] = env[name] ?? users[name] ?? folders.find(existsSync);
  for (const name of FOLDER_VARIABLES) variables[name] = relocated(env[name], stage);
  for (const name of Object.keys(FILE_VARIABLES)) variables[name] = undefined;
  // From a project under the real home, mise finds the user's configuration as an untrusted parent's.
  if (variables.MISE_DATA_DIR) {
    const trusted = [
      users.MISE_TRUSTED_CONFIG_PATHS,
      join(baseFolders(users, home).config, 'mise'),
    ];
    variables.MISE_TRUSTED_CONFIG_PATHS = trusted.filter(Boolean).join(delimiter);
  }
  return variables;
}

export async function copyToolFiles(stage: Stage): Promise<void> {
  const { context, scratch } = stage;
  const names = (orUndefined(() => readdirSync(context.home)) ?? []).filter((name) =>
    IN_HOME.test(name),
  );
  for (const name of names) await copyIfPresent(join(context.home, name), join(scratch.home, name));
  for (const [variable, name] of Object.entries(FILE_VARIABLES)) {
    const path = context.env[variable];
    if (path) await copyIfPresent(path, join(scratch.home, name));
  }
  const { config } = baseFolders(context.env, context.home);
  const ownConfig = relocated(config, stage) ?? join(scratch.home, '.config');
  for (const name of IN_CONFIG) await copyIfPresent(join(config, name), join(ownConfig, name));
}
