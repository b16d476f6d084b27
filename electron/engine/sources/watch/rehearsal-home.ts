// The home folder of a rehearsed watch. It is the operator's own, by links, but for Claude Code's
// files: there it has their set-up, which shapes real prompts, a throwaway login and the simulator.
import { existsSync } from 'node:fs';
import {
  copyFile,
  cp,
  mkdir,
  readFile,
  readdir,
  realpath,
  stat,
  symlink,
  writeFile,
} from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { unique } from '#shared/collections.ts';
import type { Notice } from '#shared/schemas.ts';
import { isPayerVariable } from '#shared/spending/payer-variables.ts';
import { configFolder, globalSettingsPath, isRouting, pick } from '../../runtime/environment.ts';
import { readSettings, type Settings } from '../../runtime/settings.ts';
import type { Stage } from '../../runtime/stage.ts';
import { projectFolderName } from '../../runtime/transcripts.ts';
import { fieldsOf, type Fields } from './fields.ts';
import type { RelayCall } from './relay.ts';

const CLAUDE_FILES = /^\.claude(?:$|\.json)/;
const SET_UP = ['CLAUDE.md', 'rules', 'skills', 'agents', 'commands', 'output-styles'];

/** Settings that run programs, and those that bring a login. */
const PROGRAM_SETTINGS = ['hooks', 'statusLine', 'fileSuggestion', 'enabledPlugins'];
const LOGIN_SETTINGS = /^(?:\w+Helper|\w+AuthRefresh|awsCredentialExport|forceLogin\w+)$/;

/** These hold a runtime that the client starts with a cleaned environment. */
const TO_THE_SIMULATOR = /^(?:ANTHROPIC_BASE_URL|_CLAUDE_CODE_\w+|\w+_PROXY)$/;

async function linkHome(real: string, home: string): Promise<void> {
  const names = (await readdir(real).catch(() => [])).filter((name) => !CLAUDE_FILES.test(name));
  // Windows lets few users link a file.
  await Promise.allSettled(
    names.map((name) => symlink(join(real, name), join(home, name), 'junction')),
  );
}

function withoutLogin({ env, ...settings }: Settings, withPrograms: boolean): object {
  const isKept = (name: string): boolean =>
    !LOGIN_SETTINGS.test(name) && (withPrograms || !PROGRAM_SETTINGS.includes(name));
  return {
    ...Object.fromEntries(Object.entries(settings).filter(([name]) => isKept(name))),
    env: pick(env, (name) => !isPayerVariable(name) && !isRouting(name)),
  };
}

/** Of .claude.json, the servers of the operator and of each project. */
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

function programsIn(settings: Settings, global: Settings): string[] {
  const isSet = (value: unknown): boolean => Object.keys(fieldsOf(value)).length > 0;
  const hasServers = [global, ...Object.values(fieldsOf(global.projects))].some((one) =>
    isSet(fieldsOf(one).mcpServers),
  );
  return [
    hasServers && 'MCP servers',
    isSet(settings.hooks) && 'hooks',
    isSet(settings.enabledPlugins) && 'plugins',
  ].flatMap((name) => name || []);
}

/** `withPrograms` is the operator's agreement that their MCP servers, hooks and plugins may run. */
export async function furnishHome({ context, env }: Stage, withPrograms: boolean): Promise<Notice> {
  const [home = '', config = '', real] = [env.HOME, env.CLAUDE_CONFIG_DIR, configFolder(context)];
  const [settings, global] = await Promise.all([
    readSettings(join(real, 'settings.json')),
    readSettings(globalSettingsPath(context)),
  ]);
  const files = [...SET_UP, ...(withPrograms ? ['plugins'] : [])].filter((name) =>
    existsSync(join(real, name)),
  );
  const hasSettings = existsSync(join(real, 'settings.json'));
  const state = JSON.stringify({
    ...JSON.parse(await readFile(join(config, '.claude.json'), 'utf8')),
    ...(withPrograms && serversIn(global)),
    env: pick(env, (name) => TO_THE_SIMULATOR.test(name)),
  });
  await Promise.all([
    linkHome(context.home, home),
    // Copies, so that nothing in a rehearsal can change the operator's own.
    ...files.map((name) =>
      cp(join(real, name), join(config, name), { recursive: true, dereference: true }).catch(
        () => {},
      ),
    ),
    hasSettings &&
      writeFile(
        join(config, 'settings.json'),
        JSON.stringify(withoutLogin(settings, withPrograms)),
      ),
    // Claude Code looks in the one or the other, as it has CLAUDE_CONFIG_DIR or not.
    ...[home, config].map((folder) => writeFile(join(folder, '.claude.json'), state)),
  ]);

  const programs = programsIn(settings, global);
  const seen = unique([
    ...(hasSettings ? ['settings.json'] : []),
    ...files.filter((name) => existsSync(join(config, name))),
    ...(withPrograms ? programs : []),
  ]);
  const message = [
    `The rehearsal had the project’s set-up${seen.length > 0 ? `, and the operator’s own ${seen.join(', ')}` : ''}.`,
    !withPrograms &&
      programs.length > 0 &&
      `Their own ${programs.join(', ')} were left out, as those run programs. They shape real prompts too.`,
  ];
  return { code: 'rehearsal_settings', message: message.filter(Boolean).join(' ') };
}

function modifiedAt(path: string): Promise<number> {
  return stat(path).then(
    ({ mtimeMs }) => mtimeMs,
    () => 0,
  );
}

/** An editor, or a client that names its own folder, keeps its transcripts outside the rehearsal. Gives the copy's path. */
export async function bringTranscript(
  { context, env }: Stage,
  sessionId: string,
  cwd: string,
  call: RelayCall,
): Promise<string> {
  const file = join(
    'projects',
    projectFolderName(await realpath(cwd).catch(() => cwd)),
    `${encodeURIComponent(sessionId)}.jsonl`,
  );
  const copy = join(env.CLAUDE_CONFIG_DIR ?? '', file);
  for (const folder of [
    call.env.CLAUDE_CONFIG_DIR,
    configFolder(context),
    join(context.home, '.claude'),
  ]) {
    if (!folder || (await modifiedAt(join(folder, file))) <= (await modifiedAt(copy))) continue;
    await mkdir(dirname(copy), { recursive: true });
    await copyFile(join(folder, file), copy);
  }
  return copy;
}
