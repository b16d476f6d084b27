// A scenario, as the page shows it and with the files that the user chose.
import { expandHome } from '#engine/base/home.ts';
import type { Scenario, WatchScenario } from '#engine/jobs/spec.ts';
import type { ClientCommand } from '#engine/sources/watch/client.ts';
import { placesToCopy } from '#engine/sources/watch/home/copy.ts';
import { parseCommandLine } from '#shared/agents/command-line.ts';
import { InputError } from '#shared/base/input.ts';
import { fileObstacle } from '#shared/fronts/choices.ts';
import type { Shown } from '#shared/fronts/ipc.ts';
import type { Consent } from '#shared/spending/consent.ts';
import { TOOLS_REALLY_RUN } from '#shared/spending/notices.ts';
import { confirmCommand, quoted } from './dialogs.ts';
import type { WindowEngine } from './window-engine.ts';

/** In memory only: any program can write to the store. */
const confirmed = new Set<string>();

/** Undefined for a blank line. */
function clientOf({ home, files }: WindowEngine, commandLine: string): ClientCommand | undefined {
  const { command, args = [], env } = parseCommandLine(commandLine);
  if (command === undefined) return undefined;
  return {
    command: expandHome(command, home),
    args: args.map((word) => expandHome(word, home)),
    env,
    cwd: files.paths.folder ?? home,
    output: 'progress',
  };
}

/** Everything else that decides which programs run, and on what. */
function consequenceOf({ cwd }: ClientCommand, scenario: WatchScenario): string {
  const { request, adapter, copies = [] } = scenario;
  const { mode, runtime_env = [], own_programs, stress } = request;
  const copied = copies.map((place) => quoted(`~/${place}`)).join(', ');
  const sentences = [
    copied ? `It runs in ${cwd}, with copies of ${copied}.` : `It runs in ${cwd}.`,
    adapter && `Its adapter is ${quoted(adapter)}.`,
    runtime_env.length > 0 && `Claude Code gets ${runtime_env.map(quoted).join(', ')}.`,
    mode === 'rehearsal' && own_programs && 'Your own MCP servers and hooks run too.',
    stress &&
      'If that folder is a git repository, it gets one empty file until the watch ends, to change the git status.',
    mode === 'live' ? 'Its prompts spend your plan’s allowance.' : TOOLS_REALLY_RUN,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** Asks in a native dialog, unless the scenario has no command. */
export async function confirmScenario(
  { window }: WindowEngine,
  scenario: Scenario,
): Promise<boolean> {
  if (scenario.kind !== 'watch' || !scenario.client) return true;
  return confirmCommand(window, scenario.client, consequenceOf(scenario.client, scenario));
}

/** The user is not asked twice about the very same thing that they typed. */
async function confirmOnce(engine: WindowEngine, scenario: WatchScenario): Promise<boolean> {
  const { client } = scenario;
  if (!client) return true;
  const key = JSON.stringify([client, consequenceOf(client, scenario)]);
  if (confirmed.has(key) || (await confirmScenario(engine, scenario))) confirmed.add(key);
  return confirmed.has(key);
}

export function refuseUnreadableFiles({ files }: WindowEngine, shown: Shown): void {
  const kind = 'commandLine' in shown ? 'watch' : 'procedure';
  const obstacle = fileObstacle(files.describe(), { kind, mode: shown.mode });
  if (obstacle) throw new InputError(obstacle);
}

/** Null if the user declined its command. */
export async function scenarioOf(
  engine: WindowEngine,
  shown: Shown,
  adapter: string | undefined,
  consent?: Consent,
): Promise<Scenario | null> {
  const { files, home } = engine;
  refuseUnreadableFiles(engine, shown);
  const { thread, recording, replies } = files.contents;
  if (!('commandLine' in shown)) {
    const request = { ...shown, ...consent };
    return {
      kind: 'procedure',
      adapter,
      thread,
      threadFile: files.paths.thread,
      recording,
      request,
    };
  }
  const scenario: WatchScenario = {
    kind: 'watch',
    adapter,
    client: clientOf(engine, shown.commandLine),
    copies: placesToCopy(shown.copy, home, home),
    replies: shown.mode === 'live' ? undefined : replies,
    repliesFile: files.paths.replies,
    request: { ...shown, ...consent },
  };
  return (await confirmOnce(engine, scenario)) ? scenario : null;
}
