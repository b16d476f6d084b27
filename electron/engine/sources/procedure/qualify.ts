// The procedure from start to end, for the window, the command line and the tests alike.
import { Stop, throwIfFault } from '#shared/messages/fault.ts';
import { plannedRequests } from '#shared/procedure/cases.ts';
import { procedureSchema } from '#shared/procedure/options.ts';
import { isAnotherDay, judgeCases, mayStart } from '#shared/procedure/verdict.ts';
import type { Report } from '#shared/report/schema.ts';
import { newConnection } from '#shared/requests/connection.ts';
import type { ProcedureRecord } from '#shared/run/record.ts';
import { refusalOf, type SpendRules } from '#shared/spending/gate.ts';
import { answerInvoicePrompt } from '#shared/thread/invoice-thread.ts';
import { listedOptions } from '#shared/thread/session-options.ts';
import { ACKNOWLEDGE } from '#shared/thread/thread.ts';
import type { Echoes, Peer } from '../../client/peer.ts';
import { playScript } from '../../client/play-script.ts';
import { stopOf, type Context } from '../../context/context.ts';
import type { JobControl } from '../../context/control.ts';
import type { Backend } from '../../launch/backend.ts';
import { readingBefore } from '../../launch/reading-before.ts';
import { RunAdapters } from '../../launch/run-adapters.ts';
import type { Asked, Responder } from '../../simulator/messages.ts';
import type { Resources } from '../../store/resources.ts';
import { Recorder } from '../../trace/recorder.ts';
import { replayBackend } from '../replay/player.ts';
import { recordedConnections, type Recording } from '../replay/recording.ts';
import { LiveRequests } from '../../request-log/live-requests.ts';
import { liveRefusalOf, newRecord, settle, type RunInput, type SettledInput } from './input.ts';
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

interface Subject {
  backend: Backend;
  connect: (echoes?: Echoes) => Peer;
  live?: LiveRequests;
}

/** Runs the cases one after another, each in a new process. */
async function runCases(
  { backend, connect, live }: Subject,
  input: SettledInput,
  recorder: Recorder<ProcedureRecord>,
  resources: Resources,
): Promise<void> {
  const { record, ledger, redactor, signal } = recorder;
  const { credits, timeout_seconds: timeoutSeconds } = record.options;
  const rules: SpendRules = {
    credits,
    setAside: record.set_aside,
    limit: plannedRequests(record.options),
    isOnePerPrompt: true,
  };
  const tools = await offerTools(backend, input.thread.tools);
  resources.defer(() => tools?.close());
  const scripts = new Scripts(backend, input, tools);
  if (backend.mode !== 'replay')
    recorder.noteChecks({ session_options: listedOptions(scripts.shape) });

  const queue = new CaseQueue({
    cases: record.cases,
    scripts,
    recorder,
    live,
    opensAhead: backend.mode !== 'replay',
    play: (script, requests, turn) =>
      playScript({
        peer: connect(script.echoes),
        script,
        requests,
        turn,
        rules,
        recorder,
        redactor,
        timeoutSeconds,
      }),
  });
  try {
    for (const [position, id] of record.cases.entries()) {
      const { cases } = judgeCases(record, ledger);
      if (ledger.stop || !mayStart(cases, id)) return;
      if (signal.aborted) throw stopOf(signal);
      throwIfFault(refusalOf(rules, ledger, newConnection()));
      if (isAnotherDay(cases, new Date().toDateString())) throw new Stop('date_changed');
      await queue.play(position);
    }
  } finally {
    await queue.close();
  }
}

function recordingOf(
  { record, trace, ledger: { stop } }: Recorder<ProcedureRecord>,
  tag: string,
): Recording | null {
  const { mode, credits } = record.options;
  const connections = recordedConnections(trace);
  if (mode === 'replay' || connections.length === 0) return null;
  const { runtime, session_options } = record;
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
  const record = newRecord(input, context.scrubber.scrub);
  const recorder = new Recorder(context, record, recording ? 'recording' : 'console', control);

  const start = readingBefore(context.store, record, input);
  const report = await recorder.run(start, async (resources) => {
    const play = (subject: Subject): Promise<void> => runCases(subject, input, recorder, resources);
    if (recording) {
      const backend = replayBackend(recording);
      return play({ backend, connect: backend.connect });
    }

    const mode = options.mode === 'live' ? 'live' : 'rehearsal';
    if (mode === 'live') throwIfFault(liveRefusalOf(input.thread));
    const use = {
      mode,
      adapter,
      respond: responderFor(record.thread),
      limit: plannedRequests(options),
      control,
    } as const;
    return RunAdapters.during(context, resources, recorder, use, async (adapters) => {
      const backend = await adapters.ready(adapters.operators);
      const { connect, live } = adapters.supervision;
      await play({ backend, live, connect: (echoes) => connect(backend.program, echoes) });
    });
  });
  return { report, recording: recordingOf(recorder, input.tag) };
}
