import { LISTED_OPTIONS } from '#shared/run/session-options.ts';
import { parseInput } from '#shared/input.ts';
import { plannedCases } from '#shared/run/cases.ts';
import { INVOICE_THREAD } from '#shared/run/invoice-thread.ts';
import { DEFAULT_PLAN } from '#shared/run/modes.ts';
import { planOf, runRequestSchema, type RunOptions, type RunRequest } from '#shared/run/options.ts';
import { UNKNOWN_RUNTIME, type Run } from '#shared/run/record.ts';
import { threadCharacters, type Thread } from '#shared/run/thread.ts';
import { keysOf } from '#shared/text.ts';
import packageJson from '../../../package.json' with { type: 'json' };
import { digest, randomId } from '../digest.ts';
import { refuseMismatch, shippedRecording, type Recording } from '../replay/recording.ts';

/** What a front asks for. */
export interface RunOrder {
  request: RunRequest;
  /** For a front that has to know the run's id before it starts. */
  id?: string;
  /** The path of an adapter that the operator chose. */
  adapter?: string;
  /** The operator's own; the invoice thread if absent. */
  thread?: Thread;
  /** For a replay; the shipped one if absent. */
  recording?: Recording;
  accountIdle?: boolean;
  /** A stored reading that becomes the run's "before". */
  readingId?: number;
}

/** An order with every gap filled. */
export interface Job extends RunOrder {
  options: RunOptions;
  thread: Thread;
  tag: string;
}

export async function settle(order: RunOrder): Promise<Job> {
  const asked = parseInput(runRequestSchema, order.request, 'The run’s options');
  const thread = order.thread ?? INVOICE_THREAD;
  const recording =
    asked.mode === 'replay' ? (order.recording ?? (await shippedRecording())) : undefined;

  if (recording) {
    for (const name of keysOf(DEFAULT_PLAN))
      refuseMismatch(name, recording.plan[name], asked[name]);
    refuseMismatch('thread’s digest', recording.thread_digest, digest(thread));
  }
  const options = {
    ...asked,
    ...planOf(asked, recording?.plan),
    credits: asked.credits ?? recording?.credits ?? null,
  };
  return { ...order, options, thread, recording, tag: recording?.tag ?? randomId() + randomId() };
}

export function newRun({
  id = randomId(),
  options,
  thread,
  recording,
  accountIdle = false,
}: Job): Run {
  return {
    id,
    console_version: packageJson.version,
    started_at: new Date().toISOString(),
    ended_at: null,
    options,
    thread: {
      kind: thread === INVOICE_THREAD ? 'built_in' : 'own',
      digest: digest(thread),
      characters: threadCharacters(thread),
      expected: thread.expected,
    },
    recorded_from: recording?.recorded_from ?? null,
    runtime: UNKNOWN_RUNTIME,
    set_aside: [],
    notices: [],
    session_options: recording?.session_options ?? LISTED_OPTIONS,
    credits_switch: 'unknown',
    account_idle: accountIdle,
    cases: plannedCases(options).map((one) => ({ id: one, session: null, inspection: null })),
    stop: null,
    note: '',
  };
}
