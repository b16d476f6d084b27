import { toNotices, type Notice } from '../messages/warnings.ts';
import type { Change } from './change.ts';
import type { PlanState } from './from-runtime.ts';
import { windowLabel, type PlanWindow, type Source } from './reading.ts';

const NEARLY_FULL_PERCENT = 90;

export const SOURCE_LABELS: Record<Source, string> = {
  typed: 'typed',
  pasted: 'pasted',
  runtime: 'from Claude Code',
  rate_limit_event: 'rate-limit event',
};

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
  const quoted = names.map((name) => `“${name}”`).join(', ');
  return `Left out, because ACP Qualify does not know ${names.length === 1 ? 'this meter' : 'these meters'}: ${quoted}.`;
}

export function describePlanState({ credits, reading }: PlanState): string {
  const windows = reading?.windows.map(
    ({ id, used_percent }) => `${windowLabel(id)}: ${formatPercent(used_percent)} used.`,
  );
  return [
    credits === 'unknown'
      ? 'Claude Code could not say whether Usage credits are on.'
      : `Claude Code reports that Usage credits are ${credits} (checked up to an hour ago).`,
    ...(windows ?? ['Plan usage is unknown.']),
    ...(reading?.problems ?? []),
  ].join(' ');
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
      return { range: `too small to tell from nothing (${min_points} to ${max_points} points)` };
    case 'reset_crossed':
      return { range: 'unknown', why: 'the window was reset between the readings' };
    case 'unreported':
      return { range: 'unreported', why: 'it needs a before and an after from one source' };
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
