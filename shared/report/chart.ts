import { barScale, type Segment, type Stack } from '../document/bars.ts';
import { caseName } from '../procedure/cases.ts';
import { PROMPT_COUNTERS, byCounter, total, type Count } from '../trace/tokens.ts';
import type { Report, RequestReport } from './schema.ts';

export type { Segment };

export interface Bar {
  name: string;
  segments: Segment[];
}

/** With caching off on purpose, nothing was there to lose. */
export function markedLoss(requests: RequestReport[]): Count {
  return total(
    requests.flatMap(({ cause, lost_tokens }) =>
      cause?.evidence === 'options' && cause.code === 'caching_off' ? [] : [lost_tokens],
    ),
  ).value;
}

export function stackedBars(stacks: Stack[]): Segment[][] {
  return stacks.map(barScale(stacks));
}

export function barsOf({ cases, model_requests }: Report): Bar[] {
  const stacks = cases.map(({ totals, status, usage }) => ({
    lost: markedLoss(model_requests.filter(({ session }) => session === usage?.native_session_id)),
    tokens: byCounter((counter) => totals[counter].value),
    hasGap:
      status !== 'running' &&
      PROMPT_COUNTERS.some((counter) => totals[counter].reported < totals[counter].of),
  }));
  return stackedBars(stacks).map((segments, index) => ({ name: caseName(cases, index), segments }));
}
