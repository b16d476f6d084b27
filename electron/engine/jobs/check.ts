import { UNKNOWN_PLAN_STATE } from '#shared/plan-usage/from-runtime.ts';
import type { Readiness } from '#shared/spending/prerequisites.ts';
import type { Context } from '../context/context.ts';
import { randomId } from '../base/digest.ts';
import { findAdapter } from '../runtime/adapter.ts';
import { openBackend, type AdapterChoice } from '../launch/backend.ts';
import { openStage } from '../launch/stage.ts';
import type { JobControl } from '../context/control.ts';

/** Does what a run does before its first case, and stops there. It spends nothing. */
export function check(
  context: Context,
  choice: AdapterChoice,
  { signal }: JobControl,
): Promise<Readiness> {
  return context.store.resources.during(randomId(), async (resources) => {
    const stage = await openStage(context, resources, choice.mode);
    const backend = await openBackend(
      stage,
      findAdapter(stage.context, choice.adapter),
      choice,
      signal,
    );
    const plan_state = backend.mode === 'live' ? backend.planBefore : UNKNOWN_PLAN_STATE;
    return { ready: backend.mode !== 'blocked', ...backend.prerequisites, plan_state };
  });
}
