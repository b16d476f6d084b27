// An audit as a document, which stays short whatever the number of requests.
import type { Audit, NamedTally } from '../audit/audit.ts';
import type { SessionTally, Summary, Tally } from '../audit/schema.ts';
import { formatCount, plural } from '../base/figures.ts';
import { formatLocal } from '../base/time.ts';
import {
  aside,
  blocksOf,
  documentOf,
  fold,
  list,
  paragraph,
  section,
  table,
  type Block,
  type Document,
  type TableBlock,
} from '../document/blocks.ts';
import { renderMarkdown } from '../document/markdown.ts';
import { linkCell, type Cell } from '../document/table.ts';
import { COUNTERS, COUNTER_LABELS, type Count } from '../trace/tokens.ts';
import { describeCause, describeCost } from './describe-findings.ts';

interface AuditOptions {
  /** By alias, for the user's own screen. Without them, projects and sessions keep their aliases. */
  projectNames?: Record<string, string>;
  /** Each further page lists as many rows again. */
  pages?: number;
}

const LIMITS =
  'These are the counters in the session files that were read and, unless a path was given, those of your live runs. Use on other machines and on the web is not seen, and session files leave out titles and suggestions. Tokens do not convert to percent of a plan.';
const LISTED = { days: 31, others: 10 };

const TALLY_FIGURES = ['Requests', ...Object.values(COUNTER_LABELS), 'Lost', 'Expired'];

/** A dash where no request continued another, so that nothing could be lost. */
function tallyFigures(tally: Tally): string[] {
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

function describeLoss(lost: Count): string {
  if (lost === null) return 'None could be judged.';
  return lost === 0 ? 'No judged request missed.' : `Misses paid again for ${formatCount(lost)}.`;
}

export function describeTotals({ totals, since }: Summary & Partial<Audit>): string {
  const { requests, incomplete, lost_tokens: lost, expired_tokens: expired } = totals;
  const { cache_creation_input_tokens: written, cache_read_input_tokens: read } = totals;
  const span = since ? ` since ${formatLocal(since)}` : '';
  if (requests === 0) return `No request was found${span}.`;
  return [
    `${plural(requests, 'request')}${span} wrote ${written === null ? 'an unreported number of' : formatCount(written)} tokens to the cache and read ${read === null ? 'an unreported number' : formatCount(read)}.`,
    describeLoss(lost),
    Boolean(expired) && `Another ${formatCount(expired)} expired in pauses.`,
    incomplete > 0 && `${plural(incomplete, 'request')} left a counter unreported.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function sessionName(
  { session, project, started_at, subagent_requests }: SessionTally,
  projectNames?: Record<string, string>,
): string {
  const start = started_at ? formatLocal(started_at) : 'undated';
  const name = projectNames ? `${projectNames[project]}, ${start}` : session;
  return subagent_requests > 0
    ? `${name} (${plural(subagent_requests, 'subagent request')})`
    : name;
}

function tallyTable<T extends Tally>(
  what: string,
  all: T[],
  shown: T[],
  nameOf: (tally: T) => Cell,
): TableBlock {
  return table(`By ${what.toLowerCase()}`, {
    head: [what, ...TALLY_FIGURES],
    rows: shown.map((one) => [nameOf(one), ...tallyFigures(one)]),
    firstFigure: 1,
    note:
      shown.length < all.length
        ? `These are ${shown.length} of ${formatCount(all.length)}.`
        : undefined,
  });
}

function dayTable({ days }: Summary, pages: number): TableBlock {
  return tallyTable('Day', days, days.slice(-pages * LISTED.days), ({ day }) =>
    day === 'undated' ? day : linkCell(day, { to: 'day', id: day }),
  );
}

function sessionTable(
  { sessions }: Summary,
  pages: number,
  projectNames?: Record<string, string>,
): TableBlock {
  return tallyTable('Session', sessions, sessions.slice(0, pages * LISTED.others), (one) =>
    linkCell(sessionName(one, projectNames), { to: 'session', id: one.session }),
  );
}

function namedTable(what: string, all: NamedTally[], pages: number): TableBlock {
  return tallyTable(what, all, all.slice(0, pages * LISTED.others), ({ name }) => name);
}

function otherModels({ other_models }: Summary, pages: number): Block {
  return section('Other vendors’ models, not counted', [
    namedTable('Other model', other_models, pages),
  ]);
}

/** A table of one row would only repeat the totals. */
export function importBreakdowns(summary: Summary): Block[] {
  const tables = [
    dayTable(summary, 1),
    namedTable('Model', summary.models, 1),
    sessionTable(summary, 1),
  ];
  const sections = tables
    .filter(({ rows }) => rows.length > 1)
    .map((tallies) => section(tallies.label, [tallies]));
  return [...sections, otherModels(summary, 1)];
}

function auditFinding(finding: Audit['findings'][number]): Block {
  const title = `${describeCost(finding)}, in ${plural(finding.request_count, 'request')}`;
  return { kind: 'finding', title, cause: describeCause(finding), remedy: finding.remedy };
}

/** All that follows the totals. The window has its plots between the two. */
export function auditBlocks(audit: Audit, { projectNames, pages = 1 }: AuditOptions): Block[] {
  const projects = audit.projects.map((one) => ({
    ...one,
    name: projectNames?.[one.name] ?? one.name,
  }));
  return blocksOf([
    section('Findings', audit.findings.map(auditFinding)),
    section('Warnings', [list(audit.warnings.map(({ message }) => message))]),
    section('By day', [dayTable(audit, pages)]),
    section('By session', [sessionTable(audit, pages, projectNames)]),
    fold('By project', [namedTable('Project', projects, pages)]),
    fold('By model', [namedTable('Model', audit.models, pages)]),
    fold('By client', [namedTable('Client', audit.clients, pages)]),
    otherModels(audit, pages),
    aside(LIMITS),
  ]);
}

export function auditDocument(audit: Audit, options: AuditOptions = {}): Document {
  return documentOf('ACP Qualify: where the tokens went', [
    paragraph(describeTotals(audit)),
    ...auditBlocks(audit, options),
  ]);
}

/** It takes no project names, so an export can only hold their aliases. */
export function auditToMarkdown(audit: Audit): string {
  return renderMarkdown(auditDocument(audit));
}
