// A scenario, as the page shows it and with the files that the operator chose.
import { expandHome } from '#engine/base/home.ts';
import type { Scenario } from '#engine/jobs/scenario.ts';
import type { ClientCommand } from '#engine/sources/watch/client.ts';
import { placesToCopy } from '#engine/sources/watch/home/copy.ts';
import { parseCommandLine } from '#shared/agents/command-line.ts';
import type { Shown } from '#shared/fronts/ipc.ts';
import type { Consent } from '#shared/spending/consent.ts';
import { TOOLS_REALLY_RUN } from '#shared/spending/notices.ts';
import { confirmCommand } from './dialogs.ts';
import { WindowEngine } from './window-engine.ts';

type ShownWatch = Extract<Shown, { commandLine: string }>;

/** In memory only: any program can write to the store. */
const confirmed = new Set<string>();

/** Undefined for a blank line, and null unless the operator lets the command run. */
async function confirmedClient(
  { window, home, files }: WindowEngine,
  { commandLine, mode }: ShownWatch,
  copies: string[],
): Promise<ClientCommand | undefined | null> {
  const { command, args = [], env } = parseCommandLine(commandLine);
  if (command === undefined) return undefined;
  const [program = '', ...rest] = [command, ...args].map((word) => expandHome(word, home));
  const client = { command: program, args: rest, env, cwd: files.paths.folder ?? home };
  const key = JSON.stringify([client, mode, copies]);
  const copied = copies.map((place) => JSON.stringify(`~/${place}`)).join(', ');
  const given = copied ? `, with copies of ${copied}` : '';
  const consequence = `It runs in ${client.cwd}${given}. ${mode === 'live' ? 'Its prompts spend your plan’s allowance.' : TOOLS_REALLY_RUN}`;
  if (!confirmed.has(key) && !(await confirmCommand(window, client, consequence))) return null;
  confirmed.add(key);
  return { ...client, output: 'progress' };
}

/** Null if the operator declined its command. */
export async function scenarioOf(
  engine: WindowEngine,
  shown: Shown,
  consent?: Consent,
): Promise<Scenario | null> {
  const { adapter, files, home } = engine;
  const { thread, recording, replies } = files.contents;
  if (!('commandLine' in shown))
    return { kind: 'procedure', adapter, thread, recording, request: { ...shown, ...consent } };
  const copies = placesToCopy(shown.copy, home, home);
  const client = await confirmedClient(engine, shown, copies);
  if (client === null) return null;
  return {
    kind: 'watch',
    adapter,
    client,
    copies,
    replies: shown.mode === 'live' ? undefined : replies,
    request: { ...shown, ...consent },
  };
}
