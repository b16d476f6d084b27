// A scenario, as the flags and the words after "--" give it. Files are read, and input is refused,
// before any question is asked or any release installed.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { readReplies, readThread } from '#engine/base/files.ts';
import type { ProcedureScenario, WatchScenario } from '#engine/jobs/spec.ts';
import { threadToSend } from '#engine/sources/procedure/input.ts';
import type { ClientCommand } from '#engine/sources/watch/client.ts';
import { placesToCopy } from '#engine/sources/watch/home/copy.ts';
import { shellWord } from '#shared/base/commands.ts';
import { DEFAULTS } from '#shared/base/defaults.ts';
import { InputError } from '#shared/base/input.ts';
import type { Mode } from '#shared/run/modes.ts';
import { callsTools } from '#shared/run/replies.ts';
import { parseRuntimeEnv } from '#shared/run/runtime-env.ts';
import { STRESS_IS_REHEARSED } from '#shared/run/watch-options.ts';
import { TOOLS_REALLY_RUN } from '#shared/spending/notices.ts';
import type { ClientFlags, ProcedureFlags } from './options.ts';
import { tell } from './terminal.ts';

export interface ScenarioFlags extends ProcedureFlags, ClientFlags {
  mode: Mode;
  candidate: boolean;
  minReuse: number;
  timeout?: number;
  accountIdle?: boolean;
}

function commonOf({ candidate, minReuse, timeout }: ScenarioFlags): {
  candidate: boolean;
  min_reuse: number;
  timeout_seconds?: number;
} {
  return { candidate, min_reuse: minReuse, timeout_seconds: timeout };
}

export async function procedureScenario(flags: ScenarioFlags): Promise<ProcedureScenario> {
  const {
    mode,
    expect,
    accountIdle,
    model,
    repeat,
    grow,
    continuation,
    rebuildContext: rebuild_context,
  } = flags;
  const thread = flags.thread === undefined ? undefined : await readThread(flags.thread);
  threadToSend(thread, expect);
  const request = {
    mode,
    ...commonOf(flags),
    expect,
    model,
    repeat,
    grow,
    continuation,
    rebuild_context,
  };
  const threadFile = flags.thread && resolve(flags.thread);
  return { kind: 'procedure', request, thread, threadFile, accountIdle };
}

/** A second path after one --copy, as from a shell's wildcard, would be started as the client. */
function refuseStrayPath(words: string[], { copy }: ScenarioFlags): void {
  const separator = process.argv.indexOf('--');
  const afterSeparator = process.argv.length - separator - 1;
  if (copy && separator >= 0 && words.length > afterSeparator)
    throw new InputError(
      `${words[0]} comes before the --. To copy several paths, repeat --copy for each one.`,
    );
}

export async function watchScenario(
  words: string[],
  flags: ScenarioFlags,
  output: ClientCommand['output'],
): Promise<WatchScenario> {
  refuseStrayPath(words, flags);
  if (flags.stress && flags.mode === 'live') throw new InputError(STRESS_IS_REHEARSED);
  const [command, ...args] = words;
  const { runtimeEnv: runtime_env = [], maxRequests: max_requests, accountIdle } = flags;
  parseRuntimeEnv(runtime_env);
  const replies = flags.replies === undefined ? undefined : await readReplies(flags.replies);
  if (callsTools(replies)) tell(TOOLS_REALLY_RUN);
  const client = command === undefined ? undefined : { command, args, cwd: process.cwd(), output };
  const mode = flags.mode === 'live' ? 'live' : 'rehearsal';
  return {
    kind: 'watch',
    request: {
      mode,
      ...commonOf(flags),
      runtime_env,
      max_requests,
      own_programs: flags.ownPrograms,
      stress: flags.stress,
      beside_running_adapter: flags.besideRunningAdapter,
    },
    client,
    copies: flags.copy && placesToCopy(flags.copy, process.cwd(), homedir()),
    replies,
    repliesFile: flags.replies && resolve(flags.replies),
    accountIdle,
  };
}

/** The same client with the same flags, for a command that the operator is offered. */
export function repeatedWords(words: string[], flags: ScenarioFlags, adapter?: string): string {
  const { replies, runtimeEnv = [], copy = [], ownPrograms, stress, minReuse } = flags;
  return [
    ...(stress ? ['--stress'] : []),
    ...(adapter ? ['--adapter', adapter] : []),
    ...(replies ? ['--replies', replies] : []),
    ...runtimeEnv.flatMap((one) => ['--runtime-env', one]),
    ...copy.flatMap((path) => ['--copy', path]),
    ...(ownPrograms ? ['--own-programs'] : []),
    ...(minReuse === DEFAULTS.min_reuse ? [] : ['--min-reuse', String(minReuse)]),
    ...(words.length > 0 ? ['--', ...words] : []),
  ]
    .map(shellWord)
    .join(' ');
}
