// The options and files of the coming run.
import { parseCommandLine } from '#shared/agents/command-line.ts';
import { messageOf } from '#shared/base/input.ts';
import { MODEL_NAME } from '#shared/base/models.ts';
import { fileObstacle, type Choices } from '#shared/fronts/choices.ts';
import type { Argument } from '#shared/fronts/ipc.ts';
import type { Mode } from '#shared/run/modes.ts';
import { assignmentsIn } from '#shared/run/pasted-variables.ts';
import { parseRuntimeEnv } from '#shared/run/runtime-env.ts';
import { ask } from './api.ts';
import {
  DEFAULT_OPTIONS,
  current,
  setDraft,
  update,
  type ClientOptions,
  type Flow,
  type Options,
} from './flow.ts';

/** What was said about the meters holds for one run in one mode. */
export function forgetBefore(): void {
  update({ readingId: undefined, accountIdle: false });
  setDraft('before', undefined);
}

export function setOptions(changed: Partial<Options>): void {
  if (changed.mode && changed.mode !== current().options.mode) forgetBefore();
  const options = { ...current().options, ...changed };
  options.rebuild_context &&= options.continuation || options.grow > 0;
  update({ options });
}

/** A file's model comes and goes with it. */
export function adoptThread(earlier: Choices): void {
  const { choices, options } = current();
  const kept = options.model === earlier.thread?.model ? DEFAULT_OPTIONS.model : options.model;
  update({ expected: '' });
  setOptions({ model: choices.thread?.model ?? kept });
}

export function setKind(kind: Flow['kind']): void {
  update({ kind });
  if (kind === 'watch' && current().options.mode === 'replay') setOptions({ mode: 'rehearsal' });
}

export function setClient(changed: Partial<ClientOptions>): void {
  update(({ client }) => ({ client: { ...client, ...changed } }));
}

export async function rereadFiles(): Promise<void> {
  update({ choices: await ask('rereadFiles', undefined) });
}

export async function chooseRelease(version: string): Promise<void> {
  update({ choices: await ask('useRelease', version) });
}

export function shownExpectation(): string | undefined {
  const { choices, expected } = current();
  return (choices.thread && expected.trim()) || undefined;
}

/** A path that was copied from a terminal comes in quotes, or with its spaces escaped. */
function pathsToCopy({ copy }: ClientOptions): string[] {
  const lines = copy.split('\n').map((line) => line.trim());
  return lines
    .filter((line) => line !== '')
    .map((path) => path.replace(/^(["'])(.*)\1$/, '$2').replaceAll('\\ ', ' '));
}

export function shownOptions(mode = current().options.mode): Argument<'startRun'>['shown'] {
  const { kind, options, client } = current();
  const { min_reuse, candidate } = options;
  if (kind === 'watch' && mode !== 'replay') {
    const max_requests = mode === 'live' ? client.maxRequests : undefined;
    return {
      mode,
      min_reuse,
      candidate,
      max_requests,
      commandLine: client.commandLine,
      runtime_env: assignmentsIn(client.runtimeEnv),
      copy: mode === 'live' ? [] : pathsToCopy(client),
      own_programs: client.ownPrograms,
      stress: mode !== 'live' && client.stress,
    };
  }
  // A recording brings its own procedure.
  return { ...(mode === 'replay' ? { min_reuse } : options), mode, expect: shownExpectation() };
}

/** Why the client cannot be watched as it is described. */
export function clientProblem(
  client: Pick<ClientOptions, 'commandLine' | 'runtimeEnv'>,
): string | null {
  try {
    parseCommandLine(client.commandLine);
    parseRuntimeEnv(assignmentsIn(client.runtimeEnv));
    return null;
  } catch (error) {
    return messageOf(error);
  }
}

/** Why a run in that mode cannot start with what the form holds. */
export function formProblem({ kind, client, options, choices }: Flow, mode: Mode): string | null {
  const badFile = fileObstacle(choices, { kind, mode });
  if (badFile) return badFile;
  if (kind === 'watch') return clientProblem(client);
  const hasModel = mode === 'replay' || MODEL_NAME.test(options.model);
  return hasModel ? null : 'Enter a model’s name, such as claude-opus-5.';
}
