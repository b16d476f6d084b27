// An audit in words and tables, which stay short whatever the number of requests.
import type { Audit } from '../audit/audit.ts';
import type { SessionTally, Summary, Tally } from '../audit/schema.ts';
import { formatCount, plural } from '../base/figures.ts';
import type { Section, Table } from '../document/table.ts';
import { formatLocal } from '../base/time.ts';
import { COUNTERS, COUNTER_LABELS } from '../trace/tokens.ts';
import { describeCause, describeCost } from './describe-findings.ts';
import type { Report } from './schema.ts';

export const AUDIT_LIMITS =
  'These are the counters in this machine’s session files. Use on other machines and on the web is not seen, nor are titles and suggestions. Tokens do not convert to percent of a plan.';
const LISTED = { days: 31, others: 10 };

export const TALLY_FIGURES = ['Requests', ...Object.values(COUNTER_LABELS), 'Lost', 'Expired'];

/** A dash where no request continued another, so that nothing could be lost. */
export function tallyFigures(tally: Tally): string[] {
  const losses = [tally.lost_tokens, tally.expired_tokens].map((count) =>
    count === null ? '–' : formatCount(count),
  );
  const incomplete = tally.incomplete > 0 ? ` (${formatCount(tally.incomplete)} incomplete)` : '';
  return [
    formatCount(tally.requests) + incomplete,
    ...COUNTERS.map((counter) => formatCount(tally[counter])),
    ...losses,
  ];
}

export function describeTotals({ totals, since }: Summary & Partial<Audit>): string {
  const { requests, incomplete, lost_tokens: lost, expired_tokens: expired } = totals;
  const span = since ? ` since ${formatLocal(since)}` : '';
  if (requests === 0) return `No request was found${span}.`;
  return [
    `${plural(requests, 'request')}${span} wrote ${formatCount(totals.cache_creation_input_tokens)} tokens to the cache and read ${formatCount(totals.cache_read_input_tokens)}.`,
    lost === null ? 'None could be judged.' : `Misses paid again for ${formatCount(lost)}.`,
    Boolean(expired) && `Another ${formatCount(expired)} expired in pauses.`,
    incomplete > 0 && `${plural(incomplete, 'request')} left a counter unreported.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function auditSections({ findings, warnings }: Audit): Section[] {
  return [
    {
      title: 'Findings',
      lines: findings.map(
        (one) =>
          `${describeCost(one)}, in ${plural(one.request_count, 'request')}: ${describeCause(one)} ${one.remedy}`,
      ),
    },
    { title: 'Warnings', lines: warnings.map(({ message }) => message) },
  ].filter(({ lines }) => lines.length > 0);
}

export interface Breakdown {
  title: string;
  table: Table;
  hasMore: boolean;
}

function breakdown<T extends Tally>(
  what: string,
  all: T[],
  shown: T[],
  nameOf: (tally: T) => string,
): Breakdown {
  const hasMore = shown.length < all.length;
  return {
    hasMore,
    title: `By ${what.toLowerCase()}${hasMore ? `: ${shown.length} of ${formatCount(all.length)}` : ''}`,
    table: {
      head: [what, ...TALLY_FIGURES],
      rows: shown.map((one) => [nameOf(one), ...tallyFigures(one)]),
      firstFigure: 1,
    },
  };
}

/** With `projectNames`, for the operator's own screen. Otherwise by aliases. */
export function sessionName(
  { session, project, started_at, subagent_requests }: SessionTally,
  projectNames?: Record<string, string>,
): string {
  const name = projectNames
    ? `${projectNames[project]}, ${started_at ? formatLocal(started_at) : 'undated'}`
    : session;
  return subagent_requests > 0
    ? `${name} (${plural(subagent_requests, 'subagent request')})`
    : name;
}

/** Each further page lists as many rows again. */
export function breakdownsOf(
  audit: Summary & Partial<Audit>,
  projectNames?: Record<string, string>,
  pages = 1,
): Breakdown[] {
  const { days, projects = [], models, clients = [], sessions } = audit;
  const worst = <T extends Tally>(
    what: string,
    all: T[],
    nameOf: (tally: T) => string,
  ): Breakdown => breakdown(what, all, all.slice(0, pages * LISTED.others), nameOf);
  return [
    breakdown('Day', days, days.slice(-pages * LISTED.days), ({ day }) => day),
    worst('Project', projects, ({ name }) => projectNames?.[name] ?? name),
    worst('Model', models, ({ name }) => name),
    worst('Client', clients, ({ name }) => name),
    worst('Session', sessions, (one) => sessionName(one, projectNames)),
  ].filter(({ table }) => table.rows.length > 0);
}

/** An import of one short session needs none. */
export function breakdownsIn({ summary }: Report): Breakdown[] {
  return summary ? breakdownsOf(summary).filter(({ table }) => table.rows.length > 1) : [];
}
