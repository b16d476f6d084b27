// Qualifies the operator's own client, unmodified, by standing between it and the adapter.
import { addAbortListener } from 'node:events';
import { z } from 'zod';
import { Stop, throwIfFault } from '#shared/messages/fault.ts';
import { InputError, parseInput } from '#shared/base/input.ts';
import { audienceOf } from '#shared/report/audience.ts';
import type { Report } from '#shared/report/schema.ts';
import type { ConversationRecord } from '#shared/run/record.ts';
import { callsTools, type ScriptedReply } from '#shared/run/replies.ts';
import { parseRuntimeEnv, reportedVariables } from '#shared/run/runtime-env.ts';
import {
  STRESS_IS_REHEARSED,
  requestLimitOf,
  watchRequestSchema,
  type WatchRequest,
} from '#shared/run/watch-options.ts';
import { thatApply, type StoredWarning } from '#shared/messages/warnings.ts';
import { isPayerVariable } from '#shared/spending/payer-variables.ts';
import type { Context } from '../../context/context.ts';
import { watchRefusal } from '../../guard/refusals.ts';
import type { JobControl } from '../../context/control.ts';
import { SYSTEM } from '../../platform/current.ts';
import { realPathOf } from '../../platform/paths.ts';
import { readingBefore } from '../../launch/reading-before.ts';
import { RunAdapters } from '../../launch/run-adapters.ts';
import { Recorder, commonRecord, type RunStart } from '../../trace/recorder.ts';
import { clientName, startProblem, type ClientCommand } from './client.ts';
import { clientPackageAt } from './client-package.ts';
import type { TrialAdditions } from './connection.ts';
import { programsOffIn } from './home/claude-files.ts';
import { listChosenCopies, type ChosenCopy } from './home/copy.ts';
import { fillHome } from './home/home.ts';
import { WatchObserver } from './observer.ts';
import { relayUntilDone, type WatchSetup } from './relaying.ts';
import { watchResponder } from './responder.ts';
import { assertNoRunningAdapter } from './running-adapters.ts';

export interface WatchInput extends RunStart {
  request: WatchRequest;
  /** The path of an adapter that the operator chose. */
  adapter?: string;
  replies?: ScriptedReply[];
  /** What a rehearsal's home gets from the user's, relative to that. */
  copies?: string[];
  trial?: TrialAdditions;
  /** Absent for an editor: the watch then lasts until it is cancelled, which is its normal end. */
  client?: ClientCommand;
}

function warningsFor(
  { runtime_env = [] }: ConversationRecord['options'],
  { replies, trial }: WatchInput,
): StoredWarning[] {
  const names = Object.keys(trial?.options ?? {});
  const adds_lines = trial?.lines.addsLines ?? false;
  return thatApply([
    runtime_env.length > 0 && { code: 'runtime_env', names: runtime_env },
    (names.length > 0 || adds_lines) && { code: 'trial_additions', names, adds_lines },
    callsTools(replies) && { code: 'tools_scripted' },
  ]);
}

/** All that can be found wrong, or has to be agreed, before the client starts. */
async function prepare(
  adapters: RunAdapters,
  { client, isAdapterChosen, control, recorder, runtimeEnv }: WatchSetup,
  request: Pick<z.output<typeof watchRequestSchema>, 'own_programs' | 'beside_running_adapter'>,
  copies: ChosenCopy[],
): Promise<void> {
  const { stage } = adapters;
  const { context, resources, mode, rule } = stage;
  const problem = client && startProblem(client, { ...context.env, ...client.env }, context.home);
  if (problem) throw new Stop('client_failed', problem);
  if (!client) resources.claimEditorRelay();
  if (client) {
    const isAllowed = request.beside_running_adapter;
    recorder.warn(await assertNoRunningAdapter(client.cwd, context.home, isAllowed, control));
  }
  if (mode === 'rehearsal')
    recorder.warn(
      await fillHome(stage, copies, {
        withPrograms: request.own_programs,
        cwd: client?.cwd,
        runtimeEnv,
      }),
    );
  if (rule.kind === 'rehearsed' && !request.own_programs) {
    const { disableAllHooks } = programsOffIn(context.home, context);
    if (disableAllHooks)
      adapters.supervision.guard.amendRule({ ...rule, homeWithHooks: realPathOf(context.home) });
  }
  // Any other adapter is checked when the client starts it.
  if (isAdapterChosen) await adapters.ready(adapters.operators);
  else if (mode === 'live') await adapters.checkAccount();
}

function noteEnd(
  context: Context,
  { recorder, client }: WatchSetup,
  replies: ScriptedReply[],
): void {
  const { set_aside } = recorder.record;
  const { route } = audienceOf(recorder.record, recorder.ledger);
  recorder.noteChecks({
    ...(client && clientPackageAt(client.cwd, route, context)),
    // A watched session reads the operator's models and cache switches, as it does every day.
    set_aside: set_aside.filter((name) => isPayerVariable(name) || name === 'apiKeyHelper'),
  });
  recorder.warn(replies.length > 0 && { code: 'replies_unused', count: replies.length });
}

/** A front calls this before it asks for consent, so that nobody agrees to a watch that cannot run. */
export function refuseRehearsalOptions({ request, replies }: WatchInput): void {
  if (request.mode !== 'live') return;
  if (replies)
    throw new InputError(
      'Scripted replies are for a rehearsal. In a live watch, the model replies.',
    );
  if (request.stress) throw new InputError(STRESS_IS_REHEARSED);
}

/** Throws only for input that cannot be understood. Any other ending is a report. */
export async function watch(
  context: Context,
  input: WatchInput,
  control: JobControl,
): Promise<Report> {
  const { timeout_seconds: timeoutSeconds, ...request } = parseInput(
    watchRequestSchema,
    input.request,
    'The watch’s options',
  );
  const { mode } = request;
  const replies = [...(input.replies ?? [])];
  refuseRehearsalOptions(input);
  const runtimeEnv = parseRuntimeEnv(request.runtime_env);
  const { scrubber, home } = context;
  const copies = mode === 'live' ? [] : await listChosenCopies(input.copies ?? [], home);

  const options = {
    ...request,
    max_requests: requestLimitOf(request),
    runtime_env: reportedVariables(runtimeEnv).map(scrubber.scrub),
  };

  const cancelled = new AbortController();
  let onCancel = (): void => cancelled.abort(control.signal.reason);
  const listening = addAbortListener(control.signal, () => onCancel());
  const untilFinished = (ending: AbortSignal): Promise<void> =>
    new Promise((resolve) => {
      onCancel = resolve;
      addAbortListener(ending, () => resolve());
    });

  const record: ConversationRecord = {
    ...commonRecord(input),
    kind: 'watch',
    options,
    notices: warningsFor(options, input),
    command_name: input.client && scrubber.scrub(clientName(input.client, home)),
  };
  const recorder = new Recorder(context, record, 'third_party', {
    ...control,
    signal: cancelled.signal,
  });
  const { client, adapter } = input;
  const setup = {
    client,
    isAdapterChosen: adapter !== undefined,
    control,
    recorder,
    runtimeEnv,
    trial: input.trial,
    timeoutSeconds,
    untilFinished,
  };
  const use = {
    mode,
    adapter,
    respond: watchResponder(replies, {
      callsTools: request.stress,
      onFault: ({ code, detail = '' }) => cancelled.abort(new Stop(code, scrubber.scrub(detail))),
    }),
    limit: options.max_requests ?? Infinity,
    control,
  };

  const start = readingBefore(context.store, record, input);
  const report = await recorder.run(start, (resources) => {
    throwIfFault(watchRefusal(SYSTEM));
    return RunAdapters.during(context, resources, recorder, use, async (adapters) => {
      await prepare(adapters, setup, request, copies);
      const { stage } = adapters;
      if (stage.simulator) stage.simulator.observer = new WatchObserver(stage, request.stress);
      try {
        await recorder.whileGuarding(() => relayUntilDone(adapters, setup));
      } finally {
        noteEnd(context, setup, replies);
      }
    });
  });
  listening[Symbol.dispose]();
  return report;
}
