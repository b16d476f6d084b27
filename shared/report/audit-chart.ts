// An audit's picture: cost over time, under the plan's meters.
import type { AuditView } from '../audit/audit.ts';
import { isWithin, type Span } from '../audit/span.ts';
import { SPLIT_KINDS, SPLIT_LABELS, type SplitKind } from '../audit/split.ts';
import { HOUR } from '../base/time.ts';
import type { Chart, Meter } from '../document/chart.ts';
import { SOURCE_LABELS } from '../plan-usage/describe.ts';
import { isOperators, windowLabel, type StoredReading } from '../plan-usage/reading.ts';
import { seriesOf } from '../plan-usage/series.ts';

export const SPLIT_LOOKS: Record<SplitKind, string> = {
  reads: 'read',
  new_input: 'written',
  output: 'output',
  misses: 'bad',
  expiries: 'uncached',
};

export interface ChartFacts {
  span: Span;
  /** When the session files were read, and how far back they reach. */
  read_at: number;
  known_from: number;
  timeline: AuditView['timeline'];
  readings: StoredReading[];
  /** When each live run sent its first request. */
  runs: number[];
}

/** A span with no start begins with its first request or reading. */
function axisOf(span: Span, times: number[], readAt: number): Span {
  const to = Math.min(
    span.to,
    times.reduce((last, time) => Math.max(last, time + 1), readAt),
  );
  const first = times.reduce((earliest, time) => Math.min(earliest, time), to - HOUR);
  return { from: span.from > 0 ? span.from : first, to };
}

function metersOf(readings: StoredReading[], axis: Span): Meter[] {
  const meters = seriesOf(readings).map(({ window, points, resets }) => ({
    label: windowLabel(window),
    points: points.map(({ source, ...point }) => ({
      ...point,
      isOwn: isOperators(source),
      source: SOURCE_LABELS[source],
    })),
    resets: resets.filter((time) => isWithin(axis, time)),
  }));
  return meters.filter(({ points }) => points.length > 0);
}

/** Null if it would be empty. */
export function auditChart(facts: ChartFacts): Chart | null {
  const { span, read_at, known_from, timeline, readings, runs } = facts;
  const timeOf = ({ taken_at }: StoredReading): number => Date.parse(taken_at);
  const axis = axisOf(span, [...timeline.map(({ at }) => at), ...readings.map(timeOf)], read_at);
  const meters = metersOf(readings, axis);
  if (timeline.length === 0 && meters.length === 0) return null;
  return {
    ...axis,
    knownFrom: known_from,
    layers: SPLIT_KINDS.map((kind) => ({ label: SPLIT_LABELS[kind], look: SPLIT_LOOKS[kind] })),
    moments: timeline.map(({ split, ...moment }) => ({
      ...moment,
      costs: SPLIT_KINDS.map((kind) => split[kind]),
    })),
    meters,
    runs: runs.filter((time) => isWithin(axis, time)),
    cuts: readings.filter(({ phase }) => phase !== 'during').map(timeOf),
  };
}
