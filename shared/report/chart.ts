import { caseName } from '../run/cases.ts';
import { COUNTER_LABELS, PROMPT_COUNTERS } from '../usage/tokens.ts';
import type { CaseReport } from './schema.ts';

/** A fixed width: an unreported counter has no size, and must not look like 0. */
const UNREPORTED_WIDTH = 18;

export type SegmentKind = 'uncached' | 'written' | 'read' | 'unreported';

export interface Bar {
  name: string;
  /** Widths are percentages of one scale that all bars share. */
  segments: { kind: SegmentKind; width: number }[];
}

export const LEGEND: SegmentKind[] = ['uncached', 'written', 'read', 'unreported'];

export function barsOf(cases: CaseReport[]): Bar[] {
  const stacks = cases.map(({ totals, status }) => {
    const parts = PROMPT_COUNTERS.map((counter) => ({
      ...totals[counter],
      kind: COUNTER_LABELS[counter].toLowerCase() as SegmentKind,
    }));
    return {
      drawn: parts.flatMap(({ kind, value }) => (value ? { kind, value } : [])),
      hasGap: status !== 'running' && parts.some(({ reported, of }) => reported < of),
    };
  });
  const longest = Math.max(
    1,
    ...stacks.map(({ drawn }) => drawn.reduce((sum, { value }) => sum + value, 0)),
  );
  const scale = (stacks.some(({ hasGap }) => hasGap) ? 100 - UNREPORTED_WIDTH : 100) / longest;

  return stacks.map(({ drawn, hasGap }, index) => ({
    name: caseName(cases, index),
    segments: [
      ...drawn.map(({ kind, value }) => ({ kind, width: value * scale })),
      ...(hasGap ? [{ kind: 'unreported' as const, width: UNREPORTED_WIDTH }] : []),
    ],
  }));
}
