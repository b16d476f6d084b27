import { stringify } from 'csv-stringify/sync';
import { UNREPORTED } from '../base/figures.ts';
import { alertLabels } from '../spending/alerts.ts';
import { COUNTERS } from '../trace/tokens.ts';
import type { Report } from './schema.ts';

type Cell = string | number | null;

/** A spreadsheet sums an empty cell as 0, so an unreported figure is a word. */
function toCsv(report: Report, head: string[], rows: Cell[][]): string {
  const { id, mode, evidence, verdict, model, runtime } = report;
  const run = {
    run: id,
    mode,
    verdict,
    model,
    adapter: runtime.adapter,
    claude_code: runtime.claude_code,
    pinned: String(runtime.pinned),
  };
  const alerts = alertLabels(report.warnings).join(', ');
  const records = rows.map((row) =>
    [...Object.values(run), ...row, evidence, alerts].map((cell) => cell ?? UNREPORTED),
  );
  return stringify([[...Object.keys(run), ...head, 'evidence', 'spending_alerts'], ...records], {
    escape_formulas: true,
  });
}

export function requestsToCsv(report: Report): string {
  const rows = report.model_requests.map((request, index) => {
    const { session, purpose, is_turn_total, reusable_tokens, lost_tokens, outcome, cause } =
      request;
    return [
      index + 1,
      session,
      purpose,
      request.model,
      String(is_turn_total),
      ...COUNTERS.map((counter) => request[counter]),
      ...(reusable_tokens === null ? ['none', 'none'] : [reusable_tokens, lost_tokens]),
      outcome,
      cause?.code ?? '',
      request.unjudged_because ?? '',
    ];
  });
  const head = ['request', 'session', 'purpose', 'answered_by', 'is_turn_total', ...COUNTERS];
  return toCsv(
    report,
    [...head, 'reusable_tokens', 'lost_tokens', 'outcome', 'cause', 'unjudged_because'],
    rows,
  );
}

/** A run with no cases has its requests in their place. */
export function casesToCsv(report: Report): string {
  if (report.kind !== 'procedure') return requestsToCsv(report);
  const rows = report.cases.map(
    ({ id, cache_policy, status, reason, totals, tier, reuse, answer }) => [
      id,
      cache_policy,
      status,
      reason?.code ?? '',
      totals.input_tokens.of,
      // A cell cannot say that it covers only some of the requests.
      ...COUNTERS.map((counter) =>
        totals[counter].reported === totals[counter].of ? totals[counter].value : null,
      ),
      totals.cache_creation_input_tokens.value === 0 ? '' : tier,
      id === 'reconstructed' ? reuse : '',
      answer ?? '',
    ],
  );
  return toCsv(
    report,
    [
      'case',
      'cache_policy',
      'status',
      'reason',
      'requests',
      ...COUNTERS,
      'tier',
      'reuse',
      'answer',
    ],
    rows,
  );
}

export function readingsToCsv(report: Report): string {
  const rows = report.plan_usage.readings.flatMap(
    ({ phase, source, taken_at, stale, windows, cache_policies, note }) =>
      windows.map(({ id, used_percent, resets_at }) => [
        phase,
        source,
        taken_at,
        String(stale),
        id,
        used_percent,
        resets_at,
        cache_policies.join(' '),
        note,
      ]),
  );
  return toCsv(
    report,
    [
      'phase',
      'source',
      'taken_at',
      'stale',
      'window',
      'used_percent',
      'resets_at',
      'cache_policies',
      'note',
    ],
    rows,
  );
}
