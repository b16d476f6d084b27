// The table of a run's requests: a row and a bar for each, grouped by session.
import { formatCount, plural } from '../base/figures.ts';
import type { UnjudgedReason } from '../cache/judge.ts';
import { barScale, type Stack } from '../document/bars.ts';
import { table, type TableBlock } from '../document/blocks.ts';
import { barCell, statusCell, type Cell } from '../document/table.ts';
import { COUNTERS, COUNTER_LABELS, type Count } from '../trace/tokens.ts';
import type { Report, RequestReport } from './schema.ts';

export const REQUESTS_LABEL = 'Requests';
export const REQUEST_FIGURES = [...Object.values(COUNTER_LABELS), 'Reusable', 'Lost'];

/** So that a report stays fit to paste, however long the run. */
export const LISTED_ROWS = 60;

export interface RequestRow {
  /** In `model_requests`. Readers count from 1. */
  index: number;
  request: RequestReport;
}

export function requestRows({ model_requests }: Report): RequestRow[] {
  const rows = model_requests.map((request, index) => ({ index, request }));
  return [...Map.groupBy(rows, ({ request }) => request.session).values()].flat();
}

function isOffOnPurpose({ cause }: RequestReport): boolean {
  return cause?.evidence === 'options' && cause.code === 'caching_off';
}

/** With caching off on purpose, nothing was there to lose. */
export function markedLoss(request: RequestReport): Count {
  return isOffOnPurpose(request) ? null : request.lost_tokens;
}

function stackOf(request: RequestReport): Stack {
  return { tokens: request, lost: markedLoss(request) };
}

/** Returns the function that draws a request's bar, on the scale of the whole run. */
export function requestBars({ model_requests }: Report): (request: RequestReport) => Cell {
  const draw = barScale(model_requests.map(stackOf));
  return (request) => barCell(draw(stackOf(request)));
}

export function describePurpose({
  purpose,
  is_turn_total,
  is_pass,
  resends,
}: RequestReport): string {
  if (is_pass) return 'advisor';
  if (resends !== null) return 'resend';
  return is_turn_total ? 'turn total' : purpose.replace('_', ' ');
}

const UNJUDGED: Record<Exclude<UnjudgedReason, 'aside'>, string> = {
  first: 'first request',
  new_conversation: 'new conversation',
  untraced: 'earlier request not found',
  unreported: 'token counts unreported',
};

function describeAside(request: RequestReport): string {
  const purpose = describePurpose(request);
  if (purpose === 'other') return 'background request';
  // A request of the conversation itself is only left aside if it went to another vendor.
  return ['prompt', 'tool result', 'subagent'].includes(purpose) ? 'not a Claude model' : purpose;
}

export function describeOutcome(request: RequestReport): string {
  const { outcome, cause, unjudged_because, continues } = request;
  if (unjudged_because === 'first' && continues !== null) return 'nothing cached yet';
  if (
    unjudged_because === 'unreported' &&
    continues !== null &&
    request.cache_read_input_tokens !== null
  )
    return 'earlier counts unreported';
  if (unjudged_because === 'unreported' && request.is_turn_total) return 'no per-request counts';
  if (unjudged_because === 'aside') return describeAside(request);
  if (unjudged_because) return UNJUDGED[unjudged_because];
  if (outcome === 'excused') return cause?.label ?? 'expected miss';
  return cause ? `${outcome}: ${cause.label}` : outcome;
}

/** Gives a request's result its colour and icon. Caching that is off on purpose is no warning. */
export function outcomeStatus(request: RequestReport): string {
  return isOffOnPurpose(request) ? 'intended' : request.outcome;
}

/** A dash where a request had nothing cached to reuse, or was not meant to. */
export function requestFigures(request: RequestReport): string[] {
  const { reusable_tokens: reusable, lost_tokens: lost } = request;
  const hasNoReuse = reusable === null || isOffOnPurpose(request);
  const reuse = hasNoReuse ? ['–', '–'] : [formatCount(reusable), formatCount(lost)];
  return [...COUNTERS.map((counter) => formatCount(request[counter])), ...reuse];
}

/** What the window's list of requests shows beside each one's result and bar. */
export interface RequestColumns {
  context: { label: string; of: (request: RequestReport) => string };
  figures: { labels: string[]; of: (request: RequestReport) => string[] };
  /** Such a request is only listed for context. */
  isAside?: (request: RequestReport) => boolean;
}

export const RUN_COLUMNS: RequestColumns = {
  context: { label: 'Purpose', of: describePurpose },
  figures: { labels: REQUEST_FIGURES, of: requestFigures },
};

/** Of a long run, the requests that lost the most. */
function shortened(all: RequestRow[]): { rows: RequestRow[]; note?: string } {
  if (all.length <= LISTED_ROWS) return { rows: all };
  const whole = plural(all.length, 'request');
  const rest = 'The JSON and requests CSV exports list them all.';
  const losing = all.filter(({ request }) => request.cause);
  if (losing.length === 0) {
    const note = `These are the first ${LISTED_ROWS} of ${whole}. ${rest}`;
    return { rows: all.slice(0, LISTED_ROWS), note };
  }
  const lossOf = ({ request }: RequestRow): number => request.lost_tokens ?? 0;
  const worst = new Set(losing.toSorted((a, b) => lossOf(b) - lossOf(a)).slice(0, LISTED_ROWS));
  return {
    rows: losing.filter((row) => worst.has(row)),
    note: `These ${worst.size} of ${whole} lost the most cached tokens. ${rest}`,
  };
}

export function requestTable(report: Report, isWhole: boolean): TableBlock {
  const all = requestRows(report);
  const { rows, note } = isWhole ? { rows: all } : shortened(all);
  const barOf = requestBars(report);
  return table(REQUESTS_LABEL, {
    head: ['Session', 'No.', 'Purpose', 'Result', 'Prompt', ...REQUEST_FIGURES],
    rows: rows.map(({ index, request }, row) => [
      request.session === rows[row - 1]?.request.session ? '' : (request.session ?? 'none'),
      String(index + 1),
      describePurpose(request),
      statusCell(outcomeStatus(request), describeOutcome(request)),
      barOf(request),
      ...requestFigures(request),
    ]),
    firstFigure: 5,
    note,
  });
}
