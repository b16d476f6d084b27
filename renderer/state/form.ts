// The options and files of the coming run.
import type { Argument, Choices, FileKind } from '#shared/fronts/ipc.ts';
import { ask } from './api.ts';
import {
  DEFAULT_OPTIONS,
  current,
  pathsToCopy,
  runtimeEnvOf,
  setDraft,
  update,
  type ClientOptions,
  type Flow,
  type Options,
} from './flow.ts';

/** What was said about the meters holds for one run in one mode. */
export function forgetBefore(): void {
  update({ before: null, accountIdle: false });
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
  if (kind === 'watch') leaveReplay();
}

export function leaveReplay(): void {
  if (current().options.mode === 'replay') setOptions({ mode: 'rehearsal' });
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
      runtime_env: runtimeEnvOf(client),
      copy: mode === 'live' ? [] : pathsToCopy(client),
      own_programs: client.ownPrograms,
      stress: mode !== 'live' && client.stress,
    };
  }
  // A recording brings its own procedure.
  return { ...(mode === 'replay' ? { min_reuse } : options), mode, expect: shownExpectation() };
}

export async function forgetFiles(...kinds: FileKind[]): Promise<void> {
  for (const kind of kinds) update({ choices: await ask('forgetFile', kind) });
}
