import { caseName } from '../procedure/cases.ts';
import { PROMPT_COUNTERS, byCounter, total, type Tokens } from '../trace/tokens.ts';
import type { CaseReport } from './schema.ts';

/** A fixed width: an unreported counter has no size, and must not look like 0. */
const UNREPORTED_WIDTH = 18;

export type SegmentKind = 'uncached' | 'written' | 'read' | 'unreported';

export interface Segment {
  kind: SegmentKind;
  /** A percentage of one scale that all bars share. */
  width: number;
}

export interface Bar {
  name: string;
  segments: Segment[];
}

export const LEGEND: SegmentKind[] = ['uncached', 'written', 'read', 'unreported'];

const KINDS = {
  input_tokens: 'uncached',
  cache_creation_input_tokens: 'written',
  cache_read_input_tokens: 'read',
} as const;

export function stackedBars(stacks: { tokens: Tokens; hasGap: boolean }[]): Segment[][] {
  const longest = stacks.reduce(
    (most, { tokens }) =>
      Math.max(most, total(PROMPT_COUNTERS.map((counter) => tokens[counter])).value ?? most),
    1,
  );
  const scale = (stacks.some(({ hasGap }) => hasGap) ? 100 - UNREPORTED_WIDTH : 100) / longest;
  return stacks.map(({ tokens, hasGap }) => [
    ...PROMPT_COUNTERS.flatMap((counter) => {
      const count = tokens[counter];
      return count ? { kind: KINDS[counter], width: count * scale } : [];
    }),
    ...(hasGap ? [{ kind: 'unreported' as const, width: UNREPORTED_WIDTH }] : []),
  ]);
}

export function barsOf(cases: CaseReport[]): Bar[] {
  const stacks = cases.map(({ totals, status }) => ({
    tokens: byCounter((counter) => totals[counter].value),
    hasGap:
      status !== 'running' &&
      PROMPT_COUNTERS.some((counter) => totals[counter].reported < totals[counter].of),
  }));
  return stackedBars(stacks).map((segments, index) => ({ name: caseName(cases, index), segments }));
}
