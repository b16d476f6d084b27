import { UNKNOWN_PLAN_STATE } from '#shared/plan-usage/from-runtime.ts';
import { firstFault, type Readiness } from '#shared/run/prerequisites.ts';
import type { Context } from './context.ts';
import { randomId } from './digest.ts';
import { openAdapterStage, type StageOrder } from './stage/adapter-stage.ts';

/** Does what a run does before its first case, and stops there. It spends nothing. */
export function check(
  context: Context,
  order: StageOrder,
  signal: AbortSignal,
): Promise<Readiness> {
  return context.store.work.during(randomId(), async (work) => {
    const { prerequisites, plan } = await openAdapterStage(context, work, order, signal);
    const plan_state = plan?.before ?? UNKNOWN_PLAN_STATE;
    return { ready: !firstFault(prerequisites), ...prerequisites, plan_state };
  });
}
