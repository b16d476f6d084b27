// Claude Code's files in a rehearsal's home: the user's set-up, which shapes real prompts, beside a
// made-up login and the way to the simulator.
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { RehearsalSetup } from '#shared/messages/warnings.ts';
import { unique } from '#shared/base/collections.ts';
import { isPayerVariable } from '#shared/spending/payer-variables.ts';
import { blanked } from '#shared/thread/session-options.ts';
import type { Context } from '../../../context/context.ts';
import { OTHER_ROUTES } from '../../../guard/routes.ts';
import { realPathOf } from '../../../platform/paths.ts';
import type { Environment } from '../../../platform/system.ts';
import { remove } from '../../../platform/remove.ts';
import { configFolder, globalSettingsPath, isRouting, pick } from '../../../runtime/environment.ts';
import { readSettings, type Settings } from '../../../runtime/settings.ts';
import type { Stage } from '../../../launch/stage.ts';
import { fieldsOf, type Fields } from '../fields.ts';
import { copyIfPresent } from './copy.ts';
import { copyAllImports, realInstructions } from './instructions.ts';

const SET_UP = ['CLAUDE.md', 'rules', 'skills', 'agents', 'commands', 'output-styles'];
const PROGRAM_FOLDERS = ['hooks', 'plugins'];
/** These name each plugin's folder by its whole path, and Claude Code updates what it finds there. */
const PLUGIN_LISTS = ['plugins/installed_plugins.json', 'plugins/known_marketplaces.json'];

/** Settings that run programs, and those that bring a login. */
const PROGRAM_SETTINGS = ['hooks', 'statusLine', 'fileSuggestion', 'enabledPlugins'];
const LOGIN_SETTINGS = /^(?:\w+Helper|\w+AuthRefresh|awsCredentialExport|forceLogin\w+)$/;

/** These hold a Claude Code that the client starts with a cleaned environment. */
const TO_THE_SIMULATOR = /^(?:ANTHROPIC_BASE_URL|_CLAUDE_CODE_\w+|\w+_PROXY)$/i;

export interface ClaudeSetup {
  /** The user has agreed that their MCP servers, hooks and plugins may run. */
  withPrograms: boolean;
  /** The client's working folder. An editor's is not known yet. */
  cwd: string | undefined;
  /** They also have to reach a Claude Code whose client passes on only some variables. */
  runtimeEnv?: Environment;
}

function withoutLogin({ env, ...settings }: Settings, withPrograms: boolean): Fields {
  const isKept = (name: string): boolean =>
    !LOGIN_SETTINGS.test(name) && (withPrograms || !PROGRAM_SETTINGS.includes(name));
  return {
    ...Object.fromEntries(Object.entries(settings).filter(([name]) => isKept(name))),
    env: pick(env, (name) => !isPayerVariable(name) && !isRouting(name)),
  };
}

/** Of .claude.json, the servers of the user and of each project. */
function serversIn({ mcpServers, projects }: Settings): Fields {
  const perProject = Object.entries(fieldsOf(projects)).map(([path, project]) => {
    const {
      mcpServers: own,
      enabledMcpjsonServers,
      disabledMcpjsonServers,
      disabledMcpServers,
    } = fieldsOf(project);
    return [
      path,
      { mcpServers: own, enabledMcpjsonServers, disabledMcpjsonServers, disabledMcpServers },
    ] as const;
  });
  return { mcpServers: mcpServers ?? undefined, projects: Object.fromEntries(perProject) };
}

function isSet(value: unknown): boolean {
  return Object.keys(fieldsOf(value)).length > 0;
}

function programsIn(settings: Settings, global: Settings): string[] {
  const hasServers = [global, ...Object.values(fieldsOf(global.projects))].some((one) =>
    isSet(fieldsOf(one).mcpServers),
  );
  return [
    hasServers && 'MCP servers',
    isSet(settings.hooks) && 'hooks',
    isSet(settings.enabledPlugins) && 'plugins',
  ].flatMap((name) => name || []);
}

/**
 * In the real home folder, Claude Code loads the user's settings file as the project's. Gives the
 * settings that keep its programs from running there.
 */
export function programsOffIn(cwd: string, context: Context): Fields {
  const folder = configFolder(context);
  if (realPathOf(join(cwd, '.claude')) !== realPathOf(folder)) return {};
  const { hooks, enabledPlugins } = readSettings(join(folder, 'settings.json'));
  const plugins = Object.keys(fieldsOf(enabledPlugins)).map((name) => [name, false]);
  const off: Fields = {};
  if (isSet(hooks) || plugins.length > 0) off.disableAllHooks = true;
  if (plugins.length > 0) off.enabledPlugins = Object.fromEntries(plugins);
  return off;
}

async function repointPlugins(real: string, copy: string): Promise<void> {
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  for (const path of PLUGIN_LISTS.map((name) => join(copy, name)).filter(existsSync)) {
    const text = await readFile(path, 'utf8');
    await writeFile(
      path,
      text.replaceAll(inJson(real), () => inJson(copy)),
    );
  }
}

async function writeSettings(stage: Stage, config: string, settings: Fields): Promise<void> {
  const path = join(config, 'settings.json');
  const excludes = realInstructions(stage);
  if (excludes.length > 0)
    settings.claudeMdExcludes = [settings.claudeMdExcludes ?? [], excludes].flat();
  remove(path);
  // Any settings file makes each session open more slowly.
  if (Object.keys(settings).length > 0) await writeFile(path, JSON.stringify(settings));
}

async function writeGlobalState(
  { env, scratch }: Stage,
  config: string,
  servers: Fields,
  runtimeEnv: Environment,
): Promise<void> {
  const state = JSON.stringify({
    ...JSON.parse(await readFile(join(config, '.claude.json'), 'utf8')),
    ...servers,
    env: {
      ...runtimeEnv,
      ...blanked(OTHER_ROUTES),
      ...pick(env, (name) => TO_THE_SIMULATOR.test(name)),
    },
  });
  // Claude Code looks in the one or the other, as it has CLAUDE_CONFIG_DIR or not.
  for (const folder of [scratch.home, config]) await writeFile(join(folder, '.claude.json'), state);
}

/** Says what was loaded, and what was left out. */
export async function copyClaudeFiles(
  stage: Stage,
  { withPrograms, cwd, runtimeEnv = {} }: ClaudeSetup,
): Promise<Omit<RehearsalSetup, 'copied_paths'>> {
  const { context, scratch } = stage;
  const real = configFolder(context);
  const config = join(scratch.home, '.claude');
  const hasSettings = existsSync(join(real, 'settings.json'));
  const settings = readSettings(join(real, 'settings.json'));
  const global = readSettings(globalSettingsPath(context));
  const off = withPrograms || !cwd ? {} : programsOffIn(cwd, context);

  const names = withPrograms ? [...SET_UP, ...PROGRAM_FOLDERS] : SET_UP;
  for (const name of names) await copyIfPresent(join(real, name), join(config, name));
  await copyAllImports(real, config, stage);
  await repointPlugins(real, config);
  await writeSettings(
    stage,
    config,
    hasSettings ? { ...withoutLogin(settings, withPrograms), ...off } : {},
  );
  await writeGlobalState(stage, config, withPrograms ? serversIn(global) : {}, runtimeEnv);

  const programs = programsIn(settings, global);
  const loaded = unique([
    ...(hasSettings ? ['settings.json'] : []),
    ...names.filter((name) => existsSync(join(config, name))),
    ...(withPrograms ? programs : []),
  ]);
  return {
    loaded,
    not_run: withPrograms ? [] : programs,
    all_hooks_off: Boolean(off.disableAllHooks),
  };
}
