import type { Context } from '../context.ts';
import type { Responder } from '../simulator/messages.ts';
import { LiveRequests } from '../sources/request-log/live-requests.ts';
import type { Resources } from '../store/resources.ts';
import { Recorder } from '../trace/recorder.ts';
import { openForPrompts, type AdapterBackend, type AdapterChoice } from './backend.ts';

interface AdapterUse extends Pick<AdapterChoice, 'mode' | 'adapter'> {
  respond: Responder;
  /** How many requests the operator agreed to. */
  limit: number;
}

/** What the procedure and a watch share: the checks, the consent, and the runtime's readings. */
export async function withAdapter(
  context: Context,
  resources: Resources,
  recorder: Recorder,
  { respond, limit, ...choice }: AdapterUse,
  work: (backend: AdapterBackend, live: LiveRequests | undefined) => Promise<void>,
): Promise<void> {
  const { record, ledger, signal } = recorder;
  const backend = await openForPrompts(
    context,
    resources,
    { ...record.options, ...choice },
    signal,
    { respond, listener: recorder.prompts },
    ({ runtime, adapter, set_aside, notices }, credits_switch) =>
      recorder.noteChecks({
        runtime,
        adapter,
        set_aside,
        credits_switch,
        notices: [...record.notices, ...notices],
      }),
  );
  if (backend.mode === 'rehearsal') {
    recorder.append({ type: 'simulating' });
    return work(backend, undefined);
  }
  recorder.addReading(backend.planBefore.reading, 'before');
  const live = await LiveRequests.open(context, backend, recorder, limit);
  try {
    await work(backend, live);
  } finally {
    live.close();
    if (ledger.requests.length > 0 && !signal.aborted)
      recorder.addReading((await backend.askPlan()).reading, 'after');
  }
}
