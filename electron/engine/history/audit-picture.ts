// The picture of an audit, from the stored requests and readings.
import { Auditor, QUARTER, type AuditView } from '#shared/audit/audit.ts';
import { ALL_TIME, type Span } from '#shared/audit/span.ts';
import { edgesOf, type Chart } from '#shared/document/chart.ts';
import type { StoredReading } from '#shared/plan-usage/reading.ts';
import { auditChart } from '#shared/report/audit-chart.ts';
import type { Context } from '../context/context.ts';
import { scopeOf, type FileQuery, type FileSurvey } from '../session-files/read-changed.ts';

/** With a reading at its very end, since a span is often chosen to lie between two. */
export function readingsIn({ store }: Context, { from, to }: Span): StoredReading[] {
  const end = to < ALL_TIME.to ? new Date(to).toISOString() : undefined;
  return store.readings.between(new Date(from).toISOString(), end);
}

function quarterOf(time: number): number {
  return Math.floor(time / QUARTER);
}

/** An audit sums by quarters of an hour. Where a bar ends within one, its requests are taken apart. */
function timelineFor(
  chart: Chart,
  context: Context,
  query: FileQuery,
  { timeline }: AuditView,
): AuditView['timeline'] {
  const divided = new Set(
    edgesOf(chart)
      .slice(1, -1)
      .filter((time) => time % QUARTER > 0)
      .map(quarterOf),
  );
  const auditor = new Auditor(query.span);
  for (const group of context.store.requests.instants(scopeOf(context, query), [...divided]))
    auditor.add(group);
  const whole = timeline.filter(({ at }) => !divided.has(quarterOf(at)));
  return [...whole, ...auditor.result([]).timeline];
}

/** Files that were named can be anyone's, so this machine's meters and runs stay out of their picture. */
export function chartOf(
  context: Context,
  query: FileQuery,
  survey: FileSurvey,
  view: AuditView,
): Chart | null {
  const { span, paths } = query;
  const isOwn = paths.length === 0;
  // Where no file is left, nothing says that the time between the stored requests had no use.
  const unbounded = isOwn ? survey.read_at : 0;
  const facts = {
    span,
    read_at: survey.read_at,
    known_from: survey.known_from ?? unbounded,
    readings: isOwn ? readingsIn(context, span) : [],
    runs: isOwn ? context.store.requests.startsOfLiveRuns() : [],
  };
  const chart = auditChart({ ...facts, timeline: view.timeline });
  return chart && auditChart({ ...facts, timeline: timelineFor(chart, context, query, view) });
}
