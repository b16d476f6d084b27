import { DEFAULT_PROCEDURE } from '#shared/defaults.ts';
import { parseInput } from '#shared/input.ts';
import { plannedCases } from '#shared/procedure/cases.ts';
import { INVOICE_THREAD } from '#shared/procedure/invoice-thread.ts';
import { LISTED_OPTIONS } from '#shared/procedure/session-options.ts';
import { threadCharacters, type Thread } from '#shared/procedure/thread.ts';
import {
  procedureOf,
  runRequestSchema,
  type RunOptions,
  type RunRequest,
} from '#shared/run/options.ts';
import type { ProcedureRecord } from '#shared/run/record.ts';
import { keysOf } from '#shared/text.ts';
import { digest, randomId } from '../../digest.ts';
import { commonRecord, type RunStart } from '../../trace/recorder.ts';
import { refuseMismatch, shippedRecording, type Recording } from '../replay/recording.ts';

/** What a front asks for. */
export interface RunInput extends RunStart {
  request: RunRequest;
  /** The path of an adapter that the operator chose. */
  adapter?: string;
  /** The operator's own; the invoice thread if absent. */
  thread?: Thread;
  /** For a replay; the shipped one if absent. */
  recording?: Recording;
}

/** The input with every gap filled. */
export interface SettledInput extends RunInput {
  options: RunOptions;
  thread: Thread;
  tag: string;
}

export async function settle(input: RunInput): Promise<SettledInput> {
  const asked = parseInput(runRequestSchema, input.request, 'The run’s options');
  const thread = input.thread ?? INVOICE_THREAD;
  const recording =
    asked.mode === 'replay' ? (input.recording ?? (await shippedRecording())) : undefined;

  if (recording) {
    for (const name of keysOf(DEFAULT_PROCEDURE))
      refuseMismatch(name, recording.plan[name], asked[name]);
    refuseMismatch('thread’s digest', recording.thread_digest, digest(thread));
  }
  const options = {
    ...asked,
    ...procedureOf(asked, recording?.plan),
    credits: asked.credits ?? recording?.credits ?? null,
  };
  return { ...input, options, thread, recording, tag: recording?.tag ?? randomId() + randomId() };
}

export function newRecord(input: SettledInput): ProcedureRecord {
  const { options, thread, recording } = input;
  return {
    ...commonRecord(input),
    kind: 'procedure',
    options,
    thread: {
      kind: thread === INVOICE_THREAD ? 'built_in' : 'own',
      digest: digest(thread),
      characters: threadCharacters(thread),
      expected: thread.expected,
    },
    recorded_from: recording?.recorded_from ?? null,
    ...(recording && { runtime: recording.runtime }),
    session_options: recording?.session_options ?? LISTED_OPTIONS,
    cases: plannedCases(options),
  };
}
