// A whole qualification, for the window, the command line and the tests alike.
import { Stop, throwIfFault } from '#shared/reasons.ts';
import type { Report } from '#shared/report/schema.ts';
import { CACHE_MINIMUM, estimateTokens } from '#shared/run/cache-minimum.ts';
import { answerInvoicePrompt } from '#shared/run/invoice-thread.ts';
import { planSchema } from '#shared/run/options.ts';
import { creditsFault } from '#shared/run/payer.ts';
import { firstFault } from '#shared/run/prerequisites.ts';
import { startedSessions, type Run } from '#shared/run/record.ts';
import { ACKNOWLEDGE } from '#shared/run/thread.ts';
import { faultOf, type Context } from '../context.ts';
import type { RecordedConnection, Recording } from '../replay/recording.ts';
import type { Answerer } from '../simulator/messages.ts';
import { openAdapterStage } from '../stage/adapter-stage.ts';
import { replayStage } from '../stage/replay-stage.ts';
import type { Work } from '../store/work.ts';
import { runCases } from './cases.ts';
import { Journal, type Watcher } from './journal.ts';
import { newRun, settle, type Job, type RunOrder } from './order.ts';

export interface Outcome {
  report: Report;
  /** Null for a replay, and for a run in which no case started. */
  recording: Recording | null;
}

/** The simulator has no model. It cannot work out an own thread's answer, so it is given it. */
function answererFor({ kind, expected }: Run['thread']): Answerer {
  return (prompt, question) => {
    if (question.endsWith(ACKNOWLEDGE)) return 'OK';
    return kind === 'own' ? expected : answerInvoicePrompt(prompt);
  };
}

function clearToSpend({ options, thread }: Run, work: Work): void {
  if (options.credits === null) throw new Stop('credits_unconfirmed');
  if (estimateTokens(thread.characters) < CACHE_MINIMUM.smallest)
    throw new Stop('thread_too_short');
  work.claimSpending();
}

async function perform(
  context: Context,
  job: Job,
  journal: Journal,
  work: Work,
  connections: RecordedConnection[],
): Promise<void> {
  const { run, signal } = journal;
  const { mode, candidate } = run.options;
  if (job.readingId) {
    // A reading that a blocked run has already taken is copied, so that both reports have it.
    const { id, ...reading } = context.store.readings.get(job.readingId);
    journal.addReading({ ...reading, ...(reading.run === null && { id }) }, 'before');
  }
  await journal.flush();
  if (mode === 'live') clearToSpend(run, work);

  const order = { adapter: job.adapter, candidate, answer: answererFor(run.thread) };
  const stage = job.recording
    ? replayStage(job.recording)
    : await openAdapterStage(
        context,
        work,
        { ...order, mode: mode === 'live' ? mode : 'rehearsal' },
        signal,
      );
  run.runtime = stage.prerequisites.runtime;
  run.set_aside = stage.prerequisites.set_aside;
  run.notices = stage.prerequisites.notices;
  run.adapter = stage.prerequisites.adapter;
  throwIfFault(firstFault(stage.prerequisites));

  run.credits_switch = stage.plan?.before.credits ?? 'unknown';
  throwIfFault(creditsFault(run.options, run.credits_switch));
  journal.addReading(stage.plan?.before.reading ?? null, 'before');

  try {
    for await (const connection of runCases(context, stage, job, journal))
      connections.push(connection);
  } finally {
    const hasSpent = startedSessions(run).some(({ turns }) => turns.length > 0);
    if (stage.plan && hasSpent && !signal.aborted) {
      journal.addReading((await stage.plan.query()).reading, 'after');
    }
  }
}

function recordingOf(run: Run, { tag }: Job, connections: RecordedConnection[]): Recording | null {
  const { mode, credits } = run.options;
  if (mode === 'replay' || connections.length === 0) return null;
  return {
    format: 1,
    recorded_from: mode,
    tag,
    plan: planSchema.parse(run.options),
    credits,
    thread_digest: run.thread.digest,
    runtime: run.runtime,
    session_options: run.session_options,
    connections,
    stop: run.stop,
  };
}

/** Throws only for an order that cannot be understood. Any other ending is a report. */
export async function qualify(
  context: Context,
  order: RunOrder,
  watcher: Watcher,
): Promise<Outcome> {
  const { store, scrubber } = context;
  const job = await settle(order);
  const run = newRun(job);
  const journal = new Journal(run, store, watcher);
  const connections: RecordedConnection[] = [];
  const stop = (error: unknown): void => {
    run.stop ??= faultOf(error, scrubber);
  };

  try {
    await store.work.during(run.id, async (work) => {
      await perform(context, job, journal, work, connections).catch(stop);
      run.ended_at = new Date().toISOString();
      await journal.flush();
    });
  } catch (error) {
    stop(error);
    run.ended_at ??= new Date().toISOString();
  }
  return { report: journal.report(), recording: recordingOf(run, job, connections) };
}
