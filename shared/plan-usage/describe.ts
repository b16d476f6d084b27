import { toNotices, type Notice } from '../messages/warnings.ts';
import type { Change } from './change.ts';
import type { PlanState } from './from-runtime.ts';
import { windowLabel, type PlanWindow, type Source } from './reading.ts';

const NEARLY_FULL_PERCENT = 90;
const NAMES_SHOWN = 10;

export const SOURCE_LABELS: Record<Source, string> = {
  typed: 'typed',
  pasted: 'pasted',
  runtime: 'from Claude Code',
  rate_limit_event: 'from a reply’s rate limits',
};

export const OLD_PASTE =
  'These figures are out of date: a reset time has passed, or the page says so. Reload the page and paste it again, or the change may not be measurable.';

export function describeUsed(percent: number | null): string {
  return percent === null ? 'percentage unknown' : `${formatPercent(percent)} used`;
}

export function formatPercent(percent: number | null): string {
  return percent === null ? 'unknown' : `${percent}%`;
}

export function describeAge({ source, stale }: { source: Source; stale: boolean }): string {
  if (!stale) return SOURCE_LABELS[source];
  return `${SOURCE_LABELS[source]}, ${source === 'runtime' ? 'up to an hour old' : 'an old display'}`;
}

/** Empty if nothing was left out. */
export function describeLeftOut(names: string[]): string {
  if (names.length === 0) return '';
  const quoted = names.slice(0, NAMES_SHOWN).map((name) => `“${name}”`);
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  const what =
    names.length === 1 ? 'it is not a known plan limit' : 'they are not known plan limits';
  return `Left out, because ${what}: ${quoted.join(', ')}${more}.`;
}

export function describePlanState({ credits, reading, left_out = [] }: PlanState): string {
  const windows = reading?.windows.map(
    ({ id, used_percent }) => `${windowLabel(id)}: ${formatPercent(used_percent)} used.`,
  );
  return [
    credits === 'unknown'
      ? 'Claude Code could not say whether Usage credits are on.'
      : `Claude Code reports that Usage credits are ${credits} (checked up to an hour ago).`,
    ...(windows ?? ['Plan usage is unknown.']),
    ...(reading?.problems ?? []),
    describeLeftOut(left_out),
  ]
    .join(' ')
    .trim();
}

/** The figure, and why there is none. */
export function describeChange({ status, min_points, max_points }: Change): {
  range: string;
  why?: string;
} {
  switch (status) {
    case 'measured':
      return { range: `between ${min_points} and ${max_points} points` };
    case 'below_resolution':
      return { range: `too small to measure (${min_points} to ${max_points} points)` };
    case 'reset_crossed':
      return { range: 'unknown', why: 'the limit may have been reset between the readings' };
    case 'unreported':
      return {
        range: 'unreported',
        why: 'this limit’s percentage is missing before or after the run',
      };
  }
}

export function nearlyFullWarnings(windows: PlanWindow[]): Notice[] {
  const full = windows.filter(
    ({ used_percent }) => used_percent !== null && used_percent >= NEARLY_FULL_PERCENT,
  );
  const latest = [...new Map(full.map((window) => [window.id, window])).values()];
  return toNotices(
    latest.map(({ id, used_percent }) => ({
      code: 'window_nearly_full',
      window: windowLabel(id),
      used: formatPercent(used_percent),
    })),
  );
}
