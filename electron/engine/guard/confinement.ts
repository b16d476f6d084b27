// Whether a Claude Code in a rehearsal keeps to the simulator and to the rehearsal's files.
import { dirname, join, resolve } from 'node:path';
import type { Fault } from '#shared/messages/fault.ts';
import { isInside, realPathOf } from '../platform/paths.ts';
import { outputOf } from '../platform/primitives.ts';
import { settingsText } from '../platform/settings-text.ts';
import type { OpenFiles, Environment } from '../platform/system.ts';
import { mayAskModel } from './claude-code.ts';
import type { Rehearsed } from './orders.ts';
import { IGNORE_SETTINGS_HOSTS, detoursIn, envOfFile, envOfFlag, projectEnvs } from './routes.ts';

export interface ClaudeCode extends OpenFiles {
  args: string;
  env: Environment;
}

/** Without either variable, Claude Code finds the user's real home folder by itself. */
function configFolderOf({ env, workingFolder }: ClaudeCode): string | null {
  if (env.CLAUDE_CONFIG_DIR) return resolve(workingFolder, env.CLAUDE_CONFIG_DIR);
  return env.HOME ? resolve(workingFolder, env.HOME, '.claude') : null;
}

/** A client's tests may make a temporary folder of their own for Claude Code. */
function isThrowaway(folder: string, { scratch, usersFolders }: Rehearsed): boolean {
  const real = realPathOf(folder);
  if (isInside(real, scratch)) return true;
  const isTemporary = [dirname(scratch), realPathOf('/tmp')].some((one) => isInside(real, one));
  return isTemporary && !usersFolders.some((own) => isInside(real, own));
}

function loads({ args }: ClaudeCode, source: string): boolean {
  const sources = /(?:^| )--setting-sources[ =]((?:user|project|local|,)*)(?: |$)/.exec(args)?.[1];
  return sources?.includes(source) ?? true;
}

/** The variables of each settings file that it loads, the weakest first. */
async function fileLayers(claude: ClaudeCode, config: string): Promise<Environment[]> {
  const user = envOfFile(join(config, 'settings.json'));
  const layers = { user, ...(await projectEnvs(claude.workingFolder)) };
  return Object.entries(layers)
    .filter(([source]) => loads(claude, source))
    .map(([, env]) => env);
}

/** The rehearsal turns hooks off in its user settings, and the relay in its flag. */
function runsUsersHooks(claude: ClaudeCode, config: string, rule: Rehearsed): boolean {
  if (claude.workingFolder !== rule.homeWithHooks || !loads(claude, 'project')) return false;
  const user = loads(claude, 'user') ? settingsText(join(config, 'settings.json')) : '';
  return !/"disableAllHooks":\s*true/.test(claude.args + user);
}

/** By executable. Each search reads a file of some hundred megabytes. */
const searches = new Map<string, Promise<string>>();

/** A release from before that variable does not hold its name, and obeys the settings files. */
async function ignoresSettingsHosts({ env, executable }: ClaudeCode): Promise<boolean> {
  const { name } = IGNORE_SETTINGS_HOSTS;
  if (env.CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST === '1') return true;
  if (!env[name]) return false;
  const search =
    searches.get(executable) ?? outputOf('env', ['LC_ALL=C', 'grep', '-lF', name, executable]);
  searches.set(executable, search);
  return (await search) !== '';
}

/**
 * Claude Code drops a file that has one invalid value, so a detour counts even if a stronger file
 * undoes it. Only the relay's own `--settings` are checked to load, and these name the simulator.
 */
function detoursOfLayers(layers: Environment[], flag: Environment, rule: Rehearsed): string[] {
  const { simulator, managed } = rule;
  const overridden = flag.ANTHROPIC_BASE_URL === simulator ? Object.keys(flag) : [];
  const weaker = layers.flatMap((env) => detoursIn(env, simulator));
  return [
    ...weaker.filter((name) => !overridden.includes(name)),
    ...detoursIn(flag, simulator),
    ...detoursIn(managed, simulator),
  ];
}

/** Claude Code prefers the lower-case names, and sends even a loopback request through a proxy. */
function usesOtherProxy(env: Environment, simulator: string): boolean {
  const proxy = env.https_proxy || env.HTTPS_PROXY || env.http_proxy || env.HTTP_PROXY;
  const exempt = (env.no_proxy || env.NO_PROXY || '').split(/[\s,]+/);
  if (exempt.includes('127.0.0.1') || exempt.includes('*')) return false;
  return Boolean(proxy) && proxy !== simulator;
}

/** What would lead its model requests elsewhere, as a sentence. */
async function detourOf(
  claude: ClaudeCode,
  config: string,
  rule: Rehearsed,
): Promise<string | null> {
  const globalFolder = claude.env.CLAUDE_CONFIG_DIR ? config : dirname(config);
  const base = { ...claude.env, ...envOfFile(join(globalFolder, '.claude.json')) };
  const layers = [base, ...(await fileLayers(claude, config))];
  const flag = envOfFlag(claude.args, claude.workingFolder);
  const merged: Environment = Object.assign({}, ...layers, flag, rule.managed);
  const isHostFixed = await ignoresSettingsHosts(claude);
  const detours = isHostFixed
    ? detoursIn(claude.env, rule.simulator)
    : detoursOfLayers(layers, flag, rule);
  const host = (isHostFixed ? claude.env : merged).ANTHROPIC_BASE_URL;

  if (detours.length > 0) return `The process’s environment or a settings file sets ${detours[0]}`;
  if (host !== rule.simulator) return 'The process did not get the rehearsal’s ANTHROPIC_BASE_URL';
  if (usesOtherProxy(merged, rule.simulator))
    return 'The process’s requests would have gone through a proxy, because no_proxy does not list 127.0.0.1';
  return null;
}

/** Null if the Claude Code may go on. */
export async function confinementFault(claude: ClaudeCode, rule: Rehearsed): Promise<Fault | null> {
  const code = 'rehearsal_not_isolated';
  if (!claude.workingFolder)
    return { code, detail: 'The process’s working folder could not be determined' };
  const config = configFolderOf(claude);
  if (!config || !isThrowaway(config, rule))
    return {
      code,
      detail:
        'The process’s HOME or CLAUDE_CONFIG_DIR did not point to the rehearsal’s home folder',
    };
  if (!mayAskModel(claude.args)) return null;
  if (runsUsersHooks(claude, config, rule))
    return {
      code,
      detail: 'The process ran in your home folder, where it would have run your own hooks',
      advice: 'leave_home',
    };
  const detail = await detourOf(claude, config, rule);
  return detail ? { code, detail } : null;
}
