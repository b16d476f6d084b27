import { caseName } from '../procedure/cases.ts';
import {
  PROMPT_COUNTERS,
  byCounter,
  promptTotal,
  total,
  type Count,
  type Tokens,
} from '../trace/tokens.ts';
import type { Report, RequestReport } from './schema.ts';

/** A fixed width: an unreported counter has no size, and must not look like 0. */
const UNREPORTED_WIDTH = 18;

/** In the order of a prompt. What was lost stands where the reading stopped. */
export const LEGEND = ['read', 'lost', 'written', 'uncached', 'unreported'] as const;
export type SegmentKind = (typeof LEGEND)[number];

export interface Segment {
  kind: SegmentKind;
  /** A percentage of one scale that all bars share. */
  width: number;
}

export interface Bar {
  name: string;
  segments: Segment[];
}

interface Stack {
  tokens: Tokens;
  lost: Count;
  /** For sums, whose figures hide a part that was unreported. */
  hasGap?: boolean;
}

/** Lost tokens were written again or, beyond what was written, sent uncached. */
function partsOfStack({ tokens, lost }: Stack): [SegmentKind, number][] {
  const [written, uncached] = [tokens.cache_creation_input_tokens ?? 0, tokens.input_tokens ?? 0];
  const marked = Math.min(lost ?? 0, written + uncached);
  return [
    ['read', tokens.cache_read_input_tokens ?? 0],
    ['lost', marked],
    ['written', Math.max(0, written - marked)],
    ['uncached', Math.min(uncached, written + uncached - marked)],
  ];
}

/** With caching off on purpose, nothing was there to lose. */
export function markedLoss(requests: RequestReport[]): Count {
  return total(
    requests.flatMap(({ cause, lost_tokens }) =>
      cause?.evidence === 'options' && cause.code === 'caching_off' ? [] : [lost_tokens],
    ),
  ).value;
}

export function stackedBars(given: Stack[]): Segment[][] {
  const stacks = given.map((stack) => ({ hasGap: promptTotal(stack.tokens) === null, ...stack }));
  const longest = stacks.reduce(
    (most, { tokens }) =>
      Math.max(most, total(PROMPT_COUNTERS.map((counter) => tokens[counter])).value ?? most),
    1,
  );
  const scale = (stacks.some(({ hasGap }) => hasGap) ? 100 - UNREPORTED_WIDTH : 100) / longest;
  return stacks.map((stack) => [
    ...partsOfStack(stack).flatMap(([kind, count]) =>
      count > 0 ? { kind, width: count * scale } : [],
    ),
    ...(stack.hasGap ? [{ kind: 'unreported' as const, width: UNREPORTED_WIDTH }] : []),
  ]);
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
