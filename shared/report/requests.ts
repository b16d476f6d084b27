// The requests view, for every kind of run: a row and a bar for each request, grouped by session.
import { formatCount, plural } from '../base/figures.ts';
import type { Table } from '../document/table.ts';
import { COUNTERS, COUNTER_LABELS } from '../trace/tokens.ts';
import { markedLoss, stackedBars, type Segment } from './chart.ts';
import type { Report, RequestReport } from './schema.ts';

const TEXT_BAR = { width: 20, read: '█', lost: '×', written: '▒', uncached: '░', unreported: '?' };
export const TEXT_LEGEND =
  'Prompt tokens on one scale: █ read, × lost, ▒ written, ░ uncached, ? unreported.';

export interface RequestRow {
  /** In `model_requests`. Readers count from 1. */
  index: number;
  request: RequestReport;
  segments: Segment[];
}

export function requestRows({ model_requests }: Report): RequestRow[] {
  const bars = stackedBars(
    model_requests.map((request) => ({
      tokens: request,
      lost: markedLoss([request]),
    })),
  );
  const rows = model_requests.map((request, index) => ({
    index,
    request,
    segments: bars[index] ?? [],
  }));
  return [...Map.groupBy(rows, ({ request }) => request.session).values()].flat();
}

export const LISTED_REQUESTS = 60;

/** Of a long run, only the requests that lost the most. */
export function listedRows(report: Report): { rows: RequestRow[]; note: string } {
  const all = requestRows(report);
  if (all.length <= LISTED_REQUESTS) return { rows: all, note: '' };
  const losing = all.filter(({ request }) => request.cause);
  const worst = new Set(
    losing
      .toSorted((a, b) => Number(b.request.lost_tokens) - Number(a.request.lost_tokens))
      .slice(0, LISTED_REQUESTS),
  );
  return {
    rows: losing.filter((row) => worst.has(row)),
    note: `These ${worst.size} of ${plural(all.length, 'request')} lost the most. The JSON and the requests CSV have every one.`,
  };
}

export function describePurpose({ purpose, is_turn_total, resends }: RequestReport): string {
  if (resends !== null) return 'resend';
  return is_turn_total ? 'turn total' : purpose.replace('_', ' ');
}

export function describeOutcome({ outcome, cause }: RequestReport): string {
  if (outcome === 'unjudged') return 'not judged';
  return cause ? `${outcome}: ${cause.code.replace('_', ' ')}` : outcome;
}

export const REQUEST_FIGURES = [...Object.values(COUNTER_LABELS), 'Reusable', 'Lost'];

/** A dash where a request continues nothing that was cached. */
export function requestFigures(request: RequestReport): string[] {
  const { reusable_tokens: reusable, lost_tokens: lost } = request;
  const reuse = reusable === null ? ['–', '–'] : [reusable, lost].map(formatCount);
  return [...COUNTERS.map((counter) => formatCount(request[counter])), ...reuse];
}

export function textBar(segments: Segment[]): string {
  let end = 0;
  return segments.reduce((bar, { kind, width }) => {
    end += (width * TEXT_BAR.width) / 100;
    return bar.padEnd(Math.round(end), TEXT_BAR[kind]);
  }, '');
}

export function requestTable(rows: RequestRow[]): Table {
  return {
    head: ['Session', 'No.', 'Purpose', 'Result', 'Prompt', ...REQUEST_FIGURES],
    rows: rows.map(({ index, request, segments }, row) => [
      request.session === rows[row - 1]?.request.session ? '' : (request.session ?? 'none'),
      String(index + 1),
      describePurpose(request),
      describeOutcome(request),
      textBar(segments),
      ...requestFigures(request),
    ]),
    firstFigure: 5,
  };
}
