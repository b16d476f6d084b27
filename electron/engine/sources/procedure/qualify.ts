// The procedure from start to end, for the window, the command line and the tests alike.
import { CACHE_MINIMUM, estimateTokens } from '#shared/cache/minimum.ts';
import { Stop, throwIfFault } from '#shared/fault.ts';
import { mayStart } from '#shared/procedure/judge.ts';
import { isAnotherDay } from '#shared/procedure/measures.ts';
import { procedureRun } from '#shared/procedure/run.ts';
import { listedOptions } from '#shared/procedure/session-options.ts';
import type { Report } from '#shared/report/schema.ts';
import { procedureSchema } from '#shared/run/options.ts';
import type { ProcedureRecord } from '#shared/run/record.ts';
import { refusalOf, type SpendRules } from '#shared/spending/gate.ts';
import { answerInvoicePrompt } from '#shared/thread/invoice-thread.ts';
import { ACKNOWLEDGE } from '#shared/thread/thread.ts';
import type { TraceEvent } from '#shared/trace/events.ts';
import { newConnection } from '#shared/trace/session.ts';
import { playScript } from '../../client/play-script.ts';
import { stopOf, type Context } from '../../context.ts';
import type { Backend } from '../../runtime/backend.ts';
import { withAdapter } from '../../runtime/with-adapter.ts';
import type { Asked, Responder } from '../../simulator/messages.ts';
import type { Resources } from '../../store/resources.ts';
import { Recorder, type JobControl } from '../../trace/recorder.ts';
import { Redactor } from '../../trace/redactor.ts';
import { tapSimulator } from '../../trace/simulator-tap.ts';
import { replayBackend } from '../replay/player.ts';
import { recordedConnections, type Recording } from '../replay/recording.ts';
import { newRecord, settle, type RunInput, type SettledInput } from './input.ts';
import { CaseQueue } from './queue.ts';
import { Scripts } from './scripts.ts';
import { offerTools } from './tools.ts';

export interface Outcome {
  report: Report;
  /** Null for a replay, and for a run in which no case started. */
  recording: Recording | null;
}

/** The simulator has no model. It cannot work out an own thread's answer, so it is given it. */
function responderFor({ kind, expected }: ProcedureRecord['thread']): Responder {
  const answer = ({ blocks, question }: Asked): string => {
    if (question.endsWith(ACKNOWLEDGE)) return 'OK';
    if (kind === 'own') return expected ?? 'This is a rehearsal.';
    return answerInvoicePrompt(blocks.map(({ text }) => text).join('\n'));
  };
  return (asked) => ({
    thinking: asked.mayThink ? 'The conversation holds the answer.' : undefined,
    text: answer(asked),
  });
}

/** Runs the cases one after another, each in a new process. */
async function runCases(
  backend: Backend,
  input: SettledInput,
  recorder: Recorder<ProcedureRecord>,
  redactor: Redactor,
  resources: Resources,
): Promise<void> {
  const { record, ledger, signal } = recorder;
  const { credits, timeout_seconds: timeoutSeconds } = record.options;
  const rules: SpendRules = { credits, setAside: record.set_aside, requests: 'one_per_prompt' };
  const tools = await offerTools(backend, input.thread.tools);
  resources.defer(() => tools?.close());
  const scripts = new Scripts(backend, input, tools);
  if (backend.mode !== 'replay') record.session_options = listedOptions(scripts.shape);
  const queue = new CaseQueue(record.cases, scripts, backend);
  try {
    for (const [position, id] of record.cases.entries()) {
      const run = procedureRun(record, ledger);
      if (!mayStart(run, id)) return;
      if (signal.aborted) throw stopOf(signal);
      throwIfFault(refusalOf(rules, ledger, newConnection()));
      if (isAnotherDay(run, new Date().toDateString())) throw new Stop('date_changed');
      const started = await queue.take(position, id);
      await playScript({ ...started, rules, recorder, redactor, timeoutSeconds });
    }
  } finally {
    await queue.close();
  }
}

function recordingOf(record: ProcedureRecord, tag: string, trace: TraceEvent[]): Recording | null {
  const { mode, credits } = record.options;
  const connections = recordedConnections(trace);
  if (mode === 'replay' || connections.length === 0) return null;
  const { runtime, session_options, stop } = record;
  const plan = procedureSchema.parse(record.options);
  return {
    format: 1,
    recorded_from: mode,
    tag,
    plan,
    credits,
    thread_digest: record.thread.digest,
    runtime,
    session_options,
    connections,
    stop,
  };
}

/** Throws only for input that cannot be understood. Any other ending is a report. */
export async function qualify(
  context: Context,
  given: RunInput,
  control: JobControl,
): Promise<Outcome> {
  const input = await settle(given);
  const { recording, options, adapter } = input;
  const recorder = new Recorder(context, newRecord(input, context.scrubber.scrub), control);
  const { record } = recorder;
  const redactor = new Redactor(context.scrubber, recording ? 'recording' : 'console');

  const report = await recorder.run(input, async (resources) => {
    const play = (backend: Backend): Promise<void> =>
      runCases(backend, input, recorder, redactor, resources);
    if (recording) return play(replayBackend(recording));
    const mode = options.mode === 'live' ? 'live' : 'rehearsal';
    const isTooShort = estimateTokens(record.thread.characters) < CACHE_MINIMUM.smallest;
    if (mode === 'live' && options.credits !== null && isTooShort)
      throw new Stop('thread_too_short');
    const simulation = {
      respond: responderFor(record.thread),
      ...tapSimulator(redactor, recorder),
    };
    return withAdapter(context, resources, recorder, { mode, adapter, simulation }, play);
  });
  return { report, recording: recordingOf(record, input.tag, recorder.trace) };
}
