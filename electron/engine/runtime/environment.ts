// Keeps the operator's keys, hosts, models and cache switches away from the runtime.
import { join, resolve } from 'node:path';
import { unique } from '#shared/base/collections.ts';
import type { Warning } from '#shared/messages/warnings.ts';
import type { Context } from '../context/context.ts';
import type { Environment } from '../platform/system.ts';
import { managedWarnings, readManagedSettings, readSettings, type Settings } from './settings.ts';

const anyOf = (...groups: string[]): RegExp =>
  new RegExp(`^(?:${groups.join(' ').replaceAll(' ', '|')})$`, 'i');

/** What any program needs in order to start, also through a Node.js version manager. */
const BASICS = anyOf(
  'PATH USER LOGNAME USERNAME SHELL LANG LANGUAGE LC_\\w+ TZ',
  'PATHEXT SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PROGRAMDATA PROGRAMFILES CLAUDE_CODE_GIT_BASH_PATH',
  'VOLTA_HOME ASDF_DIR ASDF_DATA_DIR ASDF_NODEJS_VERSION MISE_DATA_DIR NODENV_ROOT NODENV_VERSION',
);

/** What leads to the operator's login, and to the service. A rehearsal gets neither. */
const ACCOUNT = anyOf(
  'HOME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA CLAUDE_CONFIG_DIR',
  'XDG_(?:CONFIG|DATA|CACHE|STATE)_HOME XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS SECURITYSESSIONID',
);
const NETWORK = anyOf('(?:HTTPS?|ALL|NO)_PROXY NODE_EXTRA_CA_CERTS');

/** Everything else is dropped as well; these are worth telling the operator about. */
const STEERING = anyOf(
  'ANTHROPIC_\\w+ CLAUDE_\\w+ \\w+_PROMPT_CACHING\\w* MAX_THINKING_TOKENS SSL_CERT_\\w+',
);

const isAllowed = (name: string): boolean => BASICS.test(name) || isRouting(name);

/** Whether a variable leads to a login or to the service. */
export function isRouting(name: string): boolean {
  return ACCOUNT.test(name) || NETWORK.test(name);
}

export function pick(env: Environment, isWanted: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => isWanted(name)));
}

export interface Isolation {
  env: Environment;
  /** Variables that .claude.json sets, which get past `settingSources` unless they are blanked. */
  overridden: string[];
  setAside: string[];
  managed: Settings[];
  warnings: Warning[];
}

export function basicEnvironment(env: Environment): Environment {
  return pick(env, (name) => BASICS.test(name));
}

export function configFolder({ env, home }: Context): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
}

export function globalSettingsPath({ env, home }: Context): string {
  return resolve(env.CLAUDE_CONFIG_DIR || home, '.claude.json');
}

export async function isolateOperator(context: Context): Promise<Isolation> {
  const global = readSettings(globalSettingsPath(context));
  const settings = readSettings(join(configFolder(context), 'settings.json'));
  const managed = await readManagedSettings(configFolder(context));
  // An isolated session does not read settings.json, yet needs its way to the service.
  const network = pick(settings.env, (name) => NETWORK.test(name));
  const env = { ...pick(context.env, isAllowed), ...network };
  // The runtime starts in a scratch folder, where a relative path would mean something else.
  for (const name of ['CLAUDE_CONFIG_DIR', 'NODE_EXTRA_CA_CERTS']) {
    if (env[name]) env[name] = resolve(env[name]);
  }
  const variables = [context.env, global.env, settings.env].flatMap(Object.keys);
  const kept = Object.keys(network).map(context.scrubber.scrub);
  const warnings = managedWarnings(managed, context.scrubber);
  if (kept.length > 0) warnings.unshift({ code: 'network_settings', names: kept });
  return {
    env,
    overridden: Object.keys(global.env).filter((name) => !isAllowed(name)),
    setAside: unique([
      ...variables.filter((name) => STEERING.test(name) && !isAllowed(name)).toSorted(),
      ...['apiKeyHelper', 'model'].filter((name) => name in settings),
    ]),
    managed,
    warnings,
  };
}

/** An organisation's name has no form to know it by, and any file or agent may mention it. */
export function learnAccount(context: Context): string | undefined {
  const name = readSettings(globalSettingsPath(context)).oauthAccount?.organizationName;
  context.scrubber.learn(name, '[organisation]');
  return name ?? undefined;
}
