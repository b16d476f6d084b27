import { keysOf } from '#shared/base/collections.ts';
import { InputError, parseInput } from '#shared/base/input.ts';
import { CACHE_MINIMUM, estimateTokens } from '#shared/cache/rules.ts';
import type { Fault } from '#shared/messages/fault.ts';
import { plannedCases } from '#shared/procedure/cases.ts';
import { DEFAULT_PROCEDURE, procedureOf, type Procedure } from '#shared/procedure/options.ts';
import { runRequestSchema, type RunOptions, type RunRequest } from '#shared/run/options.ts';
import type { ProcedureRecord } from '#shared/run/record.ts';
import { scrubPatterns } from '#shared/base/scrub.ts';
import { INVOICE_THREAD } from '#shared/thread/invoice-thread.ts';
import { unappliedWarning } from '#shared/thread/notices.ts';
import { listedOptions } from '#shared/thread/session-options.ts';
import { expecting } from '#shared/thread/thread-file.ts';
import { identityOf, outlineOf, type Thread } from '#shared/thread/thread.ts';
import { digest, randomId } from '../../base/digest.ts';
import { commonRecord, type RunStart } from '../../trace/recorder.ts';
import { refuseMismatch, shippedRecording, type Recording } from '../replay/recording.ts';

/** What a front asks for. */
export interface RunInput extends RunStart {
  request: RunRequest;
  /** The path of an adapter that the user chose. */
  adapter?: string;
  /** The user's own; the invoice thread if absent. */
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

export function threadDigest(thread: Thread): string {
  return digest(identityOf(thread));
}

export function threadToSend(own: Thread | undefined, expected: string | undefined): Thread {
  if (own) return expecting(own, expected);
  if (expected === undefined) return INVOICE_THREAD;
  throw new InputError('An expected answer needs a thread of your own. Choose a thread file too.');
}

/** Why a live run of this thread would be blocked whatever else is chosen, or null. */
export function liveRefusalOf(thread: Thread): Fault | null {
  const isTooShort = estimateTokens(outlineOf(thread).characters) < CACHE_MINIMUM.smallest;
  return isTooShort ? { code: 'thread_too_short' } : null;
}

export function defaultsFor({ model = DEFAULT_PROCEDURE.model }: Thread): Procedure {
  return { ...DEFAULT_PROCEDURE, model };
}

export async function settle(input: RunInput): Promise<SettledInput> {
  const { expect, ...asked } = parseInput(runRequestSchema, input.request, 'The run’s options');
  const thread = threadToSend(input.thread, expect);
  const recording =
    asked.mode === 'replay' ? (input.recording ?? (await shippedRecording())) : undefined;

  if (recording) {
    for (const name of keysOf(DEFAULT_PROCEDURE))
      refuseMismatch(name, recording.plan[name], asked[name]);
    if (recording.thread_digest !== threadDigest(thread))
      throw new InputError(
        'The recording does not match: it was made with another thread or expected answer. Use the same ones to replay it.',
      );
  }
  const options = {
    ...asked,
    ...procedureOf(asked, recording?.plan ?? defaultsFor(thread)),
    credits: asked.credits ?? recording?.credits ?? null,
  };
  return { ...input, options, thread, recording, tag: recording?.tag ?? randomId() + randomId() };
}

export function newRecord(
  input: SettledInput,
  scrub: (text: string) => string = String,
): ProcedureRecord {
  const { options, thread, recording } = input;
  const outline = outlineOf(thread);
  const unapplied = unappliedWarning(outline, options.model, scrub);
  return {
    ...commonRecord(input),
    kind: 'procedure',
    // A cloud provider's name for a model holds the account's number.
    options: { ...options, model: scrubPatterns(options.model) },
    thread: {
      kind: thread === INVOICE_THREAD ? 'built_in' : 'own',
      digest: threadDigest(thread),
      characters: outline.characters,
      tools: thread.tools?.length,
      expected: thread.expected,
    },
    notices: unapplied ? [unapplied] : [],
    recorded_from: recording?.recorded_from ?? null,
    ...(recording && { runtime: recording.runtime }),
    session_options:
      recording?.session_options ??
      listedOptions({ model: options.model, options: thread.options }),
    cases: plannedCases(options),
  };
}
