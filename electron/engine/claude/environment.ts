// Keeps the operator's keys, hosts, models and cache switches away from the runtime.
import { readFile } from 'node:fs/promises';
import { isAbsolute, join, resolve } from 'node:path';
import { z } from 'zod';
import { tryJson } from '#shared/input.ts';
import { unique } from '#shared/text.ts';
import type { Context } from '../context.ts';
import type { Environment } from '../process/child.ts';

const anyOf = (...groups: string[]): RegExp =>
  new RegExp(`^(?:${groups.join(' ').replaceAll(' ', '|')})$`, 'i');

/** What any program needs in order to start, also through a Node.js version manager. */
const BASICS = anyOf(
  'PATH USER LOGNAME USERNAME SHELL LANG LANGUAGE LC_\\w+ TZ',
  'PATHEXT SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PROGRAMDATA PROGRAMFILES CLAUDE_CODE_GIT_BASH_PATH',
  'VOLTA_HOME ASDF_DIR ASDF_DATA_DIR ASDF_NODEJS_VERSION MISE_DATA_DIR NODENV_ROOT NODENV_VERSION',
);

/** What leads to the operator's login and to the service. A rehearsal gets none of it. */
const ACCOUNT = anyOf(
  'HOME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA CLAUDE_CONFIG_DIR',
  'XDG_(?:CONFIG|DATA|CACHE|STATE)_HOME XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS SECURITYSESSIONID',
  '(?:HTTPS?|ALL|NO)_PROXY NODE_EXTRA_CA_CERTS',
);

/** Everything else is dropped as well; these are worth telling the operator about. */
const STEERING = anyOf('ANTHROPIC_\\w+ CLAUDE_\\w+ \\w+_PROMPT_CACHING\\w* MAX_THINKING_TOKENS');

const isAllowed = (name: string): boolean => BASICS.test(name) || ACCOUNT.test(name);

function pick(env: Environment, isWanted: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => isWanted(name)));
}

export interface Isolation {
  env: Environment;
  /** Variables that .claude.json sets, which get past `settingSources` unless they are blanked. */
  overridden: string[];
  setAside: string[];
}

export function basicEnvironment(env: Environment): Environment {
  return pick(env, (name) => BASICS.test(name));
}

export function configFolder({ env, home }: Context): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
}

const settingsSchema = z.object({
  env: z.record(z.string(), z.unknown()).catch({}),
  apiKeyHelper: z.unknown().optional(),
  model: z.unknown().optional(),
});

async function readSettings(path: string): Promise<z.infer<typeof settingsSchema>> {
  const text = await readFile(path).then((bytes) => new TextDecoder().decode(bytes), String);
  return tryJson(settingsSchema, text) ?? { env: {} };
}

export async function isolateOperator(context: Context): Promise<Isolation> {
  const env = pick(context.env, isAllowed);
  // The runtime starts in a scratch folder, where a relative path would mean something else.
  for (const name of ['CLAUDE_CONFIG_DIR', 'NODE_EXTRA_CA_CERTS']) {
    if (env[name]) env[name] = isAbsolute(env[name]) ? env[name] : resolve(env[name]);
  }
  const [global, { env: settingsEnv, ...settings }] = await Promise.all([
    readSettings(join(env.CLAUDE_CONFIG_DIR || context.home, '.claude.json')),
    readSettings(join(configFolder(context), 'settings.json')),
  ]);
  const variables = [context.env, global.env, settingsEnv].flatMap(Object.keys);
  return {
    env,
    overridden: Object.keys(global.env).filter((name) => !isAllowed(name)),
    setAside: unique([
      ...variables.filter((name) => STEERING.test(name) && !isAllowed(name)).toSorted(),
      ...Object.keys(settings),
    ]),
  };
}
