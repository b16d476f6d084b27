import type { Context } from '../context.ts';
import type { Simulation } from '../simulator/server.ts';
import type { Resources } from '../store/resources.ts';
import { Recorder } from '../trace/recorder.ts';
import { openForPrompts, type AdapterBackend, type AdapterChoice } from './backend.ts';

/** What the procedure and a watch share: the checks, the consent, and the runtime's readings. */
export async function withAdapter(
  context: Context,
  resources: Resources,
  recorder: Recorder,
  { simulation, ...choice }: Pick<AdapterChoice, 'mode' | 'adapter'> & { simulation: Simulation },
  work: (backend: AdapterBackend) => Promise<void>,
): Promise<void> {
  const { record, ledger, signal } = recorder;
  const backend = await openForPrompts(
    context,
    resources,
    { ...record.options, ...choice },
    signal,
    simulation,
    ({ runtime, adapter, set_aside, notices }, credits_switch) => {
      Object.assign(record, { runtime, adapter, set_aside, credits_switch });
      record.notices.push(...notices);
    },
  );
  if (backend.mode === 'live') recorder.addReading(backend.planBefore.reading, 'before');
  try {
    await work(backend);
  } finally {
    if (backend.mode === 'live' && ledger.requests.length > 0 && !signal.aborted) {
      recorder.addReading((await backend.askPlan()).reading, 'after');
    }
  }
}
