// The picture of an audit, from the stored requests and readings.
import type { AuditView } from '#shared/audit/audit.ts';
import { ALL_TIME, type Span } from '#shared/audit/span.ts';
import { DAY } from '#shared/base/time.ts';
import type { Chart } from '#shared/document/chart.ts';
import type { StoredReading } from '#shared/plan-usage/reading.ts';
import { auditChart } from '#shared/report/audit-chart.ts';
import type { Context } from '../context/context.ts';
import type { FileQuery, FileSurvey } from '../session-files/read-changed.ts';
import { auditOfStored } from './audits.ts';

/** On a longer axis, a quarter of an hour is only a pixel or two wide. */
const LONGEST_FINE_AXIS = 4 * DAY;
const FINE_GRAIN = 1_000;

/** With a reading at its very end, since a span is often chosen to lie between two. */
export function readingsIn({ store }: Context, { from, to }: Span): StoredReading[] {
  const end = to < ALL_TIME.to ? new Date(to).toISOString() : undefined;
  return store.readings.between(new Date(from).toISOString(), end);
}

/** Files that were named can be anyone's, so this machine's meters and runs stay out of their picture. */
export function chartOf(
  context: Context,
  query: FileQuery,
  survey: FileSurvey,
  view: AuditView,
): Chart | null {
  const { span, paths } = query;
  const { known_from } = view.audit;
  const isOwn = paths.length === 0;
  // Where no file is left, nothing says that the time between the stored requests had no use.
  const unbounded = isOwn ? survey.read_at : 0;
  const facts = {
    span,
    read_at: survey.read_at,
    known_from: known_from === null ? unbounded : Date.parse(known_from),
    readings: isOwn ? readingsIn(context, span) : [],
    runs: isOwn ? context.store.requests.startsOfLiveRuns() : [],
  };
  const chart = auditChart({ ...facts, timeline: view.timeline });
  if (!chart || chart.to - chart.from > LONGEST_FINE_AXIS) return chart;
  const { timeline } = auditOfStored(context, query, survey, FINE_GRAIN);
  return auditChart({ ...facts, timeline });
}
