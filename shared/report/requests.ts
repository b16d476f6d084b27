// The requests view, for every kind of run: a row and a bar for each request, grouped by session.
import { formatCount, plural } from '../figures.ts';
import type { Table } from '../table.ts';
import type { Purpose } from '../trace/events.ts';
import { COUNTERS, COUNTER_LABELS, formatTotal, promptTotal, total } from '../trace/tokens.ts';
import { stackedBars, type Segment } from './chart.ts';
import type { Report, RequestReport } from './schema.ts';

const TEXT_BAR = { width: 20, uncached: '░', written: '▒', read: '█', unreported: '?' };
export const TEXT_LEGEND =
  'Prompt tokens on one scale: ░ uncached, ▒ written, █ read, ? unreported.';

const UNASKED: Partial<Record<Purpose, { noun: string; remedy: string }>> = {
  title: {
    noun: 'title request',
    remedy: 'Give each session the option title, or a custom-title line in its transcript.',
  },
  suggestion: {
    noun: 'prompt suggestion',
    remedy: 'Set the session option promptSuggestions to false.',
  },
  other: {
    noun: 'other request',
    remedy: 'These are the runtime’s own, such as a compaction or a permission check.',
  },
};

export interface RequestRow {
  /** In `model_requests`. Readers count from 1. */
  index: number;
  request: RequestReport;
  segments: Segment[];
}

export function requestRows({ model_requests }: Report): RequestRow[] {
  const bars = stackedBars(
    model_requests.map((request) => ({ tokens: request, hasGap: promptTotal(request) === null })),
  );
  const rows = model_requests.map((request, index) => ({
    index,
    request,
    segments: bars[index] ?? [],
  }));
  return [...Map.groupBy(rows, ({ request }) => request.session).values()].flat();
}

export function describePurpose({ purpose, is_turn_total }: RequestReport): string {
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

export function missesIn({ model_requests }: Report): { count: number; lost: number } {
  const misses = model_requests.filter(({ outcome }) => outcome === 'miss');
  return {
    count: misses.length,
    lost: misses.reduce((sum, { lost_tokens }) => sum + Number(lost_tokens), 0),
  };
}

/** How many requests missed, and what that cost. Null while none could be judged. */
export function describeMisses(report: Report): string | null {
  const { count, lost } = missesIn(report);
  const judged = plural(report.reuse.of, 'judged request');
  if (report.reuse.of === 0) return null;
  if (count === 0) return `0 of ${judged} missed the cache.`;
  return `${formatCount(count)} of ${judged} missed the cache, and ${plural(lost, 'token')} ${lost === 1 ? 'was' : 'were'} paid for again.`;
}

export function unaskedRequests({ model_requests }: Report): RequestReport[] {
  return model_requests.filter(({ purpose }) => purpose in UNASKED);
}

export function unaskedLines(report: Report): string[] {
  return [...Map.groupBy(unaskedRequests(report), ({ purpose }) => UNASKED[purpose])].map(
    ([kind, requests]) =>
      `${plural(requests.length, kind?.noun ?? '')}, with ${formatTotal(total(requests.map(promptTotal)))} prompt tokens in all. ${kind?.remedy}`,
  );
}
