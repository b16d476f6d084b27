// Qualifies the operator's own client, unmodified, by standing between it and the adapter.
import { addAbortListener } from 'node:events';
import { formatCount } from '#shared/figures.ts';
import { InputError, parseInput } from '#shared/input.ts';
import type { Report } from '#shared/report/schema.ts';
import type { ConversationRecord } from '#shared/run/record.ts';
import { callsTools, type ScriptedReply } from '#shared/run/replies.ts';
import { parseRuntimeEnv, reportedVariables } from '#shared/run/runtime-env.ts';
import {
  requestLimitOf,
  watchRequestSchema,
  type WatchRequest,
} from '#shared/run/watch-options.ts';
import { warning, type Notice } from '#shared/schemas.ts';
import { TOOLS_REALLY_RUN } from '#shared/spending/notices.ts';
import { isPayerVariable } from '#shared/spending/payer-variables.ts';
import type { Context } from '../../context.ts';
import type { JobControl } from '../../jobs/control.ts';
import { withAdapter } from '../../runtime/with-adapter.ts';
import { Recorder, commonRecord, type RunStart } from '../../trace/recorder.ts';
import type { ClientCommand } from './client.ts';
import { relayUntilDone } from './relaying.ts';
import { watchResponder } from './responder.ts';

export interface WatchInput extends RunStart {
  request: WatchRequest;
  /** The path of an adapter that the operator chose. */
  adapter?: string;
  replies?: ScriptedReply[];
  /** Absent for an editor: the watch then lasts until it is cancelled, which is its normal end. */
  client?: ClientCommand;
}

function noticesFor(options: ConversationRecord['options'], replies: ScriptedReply[]): Notice[] {
  const { runtime_env = [] } = options;
  return [
    warning(
      'runtime_env',
      runtime_env.length > 0,
      `The watch gave the runtime variables that the client does not set itself: ${runtime_env.join(', ')}.`,
    ),
    warning('tools_scripted', callsTools(replies), TOOLS_REALLY_RUN),
  ].filter((notice) => notice !== null);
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
  if (mode === 'live' && input.replies)
    throw new InputError('Scripted replies are for a rehearsal: a live watch has the real model.');
  const runtimeEnv = parseRuntimeEnv(request.runtime_env);
  const { scrubber } = context;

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
    notices: noticesFor(options, replies),
  };
  const recorder = new Recorder(context, record, 'third_party', {
    ...control,
    signal: cancelled.signal,
  });
  const setup = {
    context,
    client: input.client,
    control,
    recorder,
    runtimeEnv,
    timeoutSeconds,
    untilFinished,
  };
  const use = {
    mode,
    adapter: input.adapter,
    respond: watchResponder(replies),
    limit: options.max_requests ?? Infinity,
  };

  const report = await recorder.run(input, (resources) =>
    withAdapter(context, resources, recorder, use, async (backend, live) => {
      // A watched session reads the operator's models and cache switches, as it does every day.
      const set_aside = recorder.record.set_aside.filter(
        (name) => isPayerVariable(name) || name === 'apiKeyHelper',
      );
      recorder.noteChecks({ set_aside });
      try {
        await recorder.whileGuarding(() => relayUntilDone(backend, live, setup));
      } finally {
        const notice = warning(
          'replies_unused',
          replies.length > 0,
          `Scripted replies that were never asked for: ${formatCount(replies.length)}.`,
        );
        if (notice) recorder.append({ type: 'notice', notice });
      }
    }),
  );
  listening[Symbol.dispose]();
  return report;
}
