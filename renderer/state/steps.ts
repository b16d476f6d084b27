// The steps of the guided run, and which of them the user is on.
import { keysOf } from '#shared/base/collections.ts';
import type { Report } from '#shared/report/schema.ts';
import { hasSpent } from '#shared/report/summary.ts';
import type { ReportMode } from '#shared/run/modes.ts';
import type { Readiness } from '#shared/spending/prerequisites.ts';
import type { Query } from './api.ts';

export const STEPS = {
  setup: 'Options',
  prerequisites: 'Prerequisites',
  credits: 'Credits',
  before: 'Usage before',
  cases: 'Cache cases',
  after: 'Usage after',
  report: 'Report',
} as const;
export type Step = keyof typeof STEPS;

/** A run is in exactly one of these, and an event can only touch the one whose id it carries. */
export type RunState =
  | {
      phase: 'preparing';
      step: Exclude<Step, 'after' | 'report'>;
      /** Empty while the check runs. */
      readiness: Query<Readiness>;
      /** The id that the agreed run will have. */
      agreedId?: string;
    }
  | { phase: 'running'; step: 'cases'; id: string; report?: Report }
  | { phase: 'ended'; step: 'cases' | 'after' | 'report'; id: string; report?: Report };

/** A free run has no credits to agree to, and moves no meter. */
export function stepsFor(mode: ReportMode): Step[] {
  return mode === 'live' ? keysOf(STEPS) : ['setup', 'prerequisites', 'cases', 'report'];
}

/** A run that spent nothing has no meters to read afterwards, and so ends on its report. */
export function stepOf(run: RunState): Step {
  return run.phase === 'ended' && run.report && !hasSpent(run.report) ? 'report' : run.step;
}

/** Before a run, only the steps up to this one. After it, only those with its results. */
export function isReachable(target: Step, run: RunState): boolean {
  const order = keysOf(STEPS);
  if (run.phase === 'preparing') return order.indexOf(target) <= order.indexOf(run.step);
  if (run.phase === 'running' || !run.report || !hasSpent(run.report))
    return target === stepOf(run);
  return order.indexOf(target) >= order.indexOf('cases');
}
