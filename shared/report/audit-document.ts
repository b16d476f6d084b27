// An audit as a document: where the allowance went, what to do about it, and then the details.
import type { Audit } from '../audit/audit.ts';
import type { AuditFinding } from '../audit/findings.ts';
import type { Saving } from '../audit/savings.ts';
import type { Summary } from '../audit/schema.ts';
import { SPLIT_KINDS, SPLIT_LABELS } from '../audit/split.ts';
import { UNREPORTED, formatCount, formatUsd, plural } from '../base/figures.ts';
import { formatLocal } from '../base/time.ts';
import {
  aside,
  documentOf,
  fold,
  list,
  paragraph,
  section,
  verdict,
  type Block,
  type Document,
  type FiguresBlock,
  type FindingBlock,
} from '../document/blocks.ts';
import type { Chart } from '../document/chart.ts';
import { isNote } from '../messages/warnings.ts';
import type { Count } from '../trace/tokens.ts';
import { SPLIT_LOOKS } from './audit-chart.ts';
import { auditBreakdowns, otherModels, sessionName, type TableOptions } from './audit-tables.ts';
import { describeCause, describeCost } from './describe-findings.ts';

export interface AuditOptions extends TableOptions {
  /** When the files were read, which is where a span with no end of its own stops. */
  readAt: number;
  chart?: Chart | null;
}

const ESTIMATE = 'This estimate is for ranking costs. It is not a bill or a share of your plan.';
const LIMITS =
  'These figures come from the token counts in the session files that were read. An audit of the whole machine also counts your live runs. It cannot see use on other machines or on the web, and session files leave out titles and suggestions. The cost of a miss or an expiry is what it cost beyond a cache read.';
const NAMED_SESSIONS = 3;

function describeLoss(lost: Count): string {
  if (lost === null) return 'No request could be checked for a cache hit.';
  return lost === 0 ? 'No cache misses were found.' : `Cache misses lost ${plural(lost, 'token')}.`;
}

export function describeTotals({ totals }: Pick<Summary, 'totals'>): string {
  const { requests, incomplete, lost_tokens: lost, expired_tokens: expired } = totals;
  const { cache_creation_input_tokens: written, cache_read_input_tokens: read } = totals;
  return [
    `${plural(requests, 'request')} wrote ${written === null ? 'an unreported number of' : formatCount(written)} tokens to the cache and read ${read === null ? 'an unreported number' : formatCount(read)}.`,
    describeLoss(lost),
    Boolean(expired) && `${formatCount(expired)} cached tokens expired during pauses.`,
    incomplete > 0 && `${plural(incomplete, 'request')} did not report every token count.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function describeSpan({ since, until }: Audit, readAt: number): string {
  const end = formatLocal(Math.min(readAt, until ? Date.parse(until) : Infinity));
  if (since) return `from ${formatLocal(since)} until ${end}`;
  return until ? `before ${end}` : 'in all the files that were read';
}

/** Claude Code deletes its old session files, so an empty stretch before the oldest may have had use. */
function describeCoverage({ since, known_from }: Audit): string[] {
  if (!since || !known_from || known_from <= since) return [];
  return [
    `The session files reach back to about ${formatLocal(known_from)}, so earlier use may be missing.`,
  ];
}

function answer(audit: Audit, readAt: number): Block {
  const { requests, cost_usd, unpriced_requests } = audit.totals;
  const span = describeSpan(audit, readAt);
  const coverage = describeCoverage(audit);
  if (requests === 0)
    return verdict({
      status: 'audit',
      headline: 'No request was found',
      subject: span,
      reasons: coverage,
    });
  const unpriced = `${plural(unpriced_requests, 'request')} had no list price, and ${unpriced_requests === 1 ? 'is' : 'are'} left out.`;
  return verdict({
    status: 'audit',
    headline:
      cost_usd === null
        ? 'No request has a list price'
        : `${formatUsd(cost_usd)} at API list price`,
    subject: `${plural(requests, 'request')} ${span}`,
    reasons:
      cost_usd === null
        ? coverage
        : [[ESTIMATE, ...(unpriced_requests > 0 ? [unpriced] : []), ...coverage].join(' ')],
  });
}

function splitFigures({ split, totals: { cost_usd } }: Audit): FiguresBlock | null {
  if (!cost_usd) return null;
  const figures = SPLIT_KINDS.map((kind) => {
    const usd = split[kind];
    const look = SPLIT_LOOKS[kind];
    const label = SPLIT_LABELS[kind];
    const isLoss = kind === 'misses' || kind === 'expiries';
    if (usd === null)
      return { label, look, value: isLoss ? 'not checked' : UNREPORTED, detail: '' };
    const percent = Math.round((usd / cost_usd) * 100);
    return {
      label,
      look,
      value: formatUsd(usd),
      detail: percent === 0 && usd > 0 ? '<1%' : `${percent}%`,
    };
  });
  return { kind: 'figures', figures };
}

function describeSaving({ cost_usd, action, basis, has_stopped }: Saving): string {
  return `${formatUsd(cost_usd)}: ${action} ${basis}${has_stopped ? ' This seems to have stopped happening.' : ''}`;
}

function savingsSection({ savings, totals }: Audit): Block | null {
  if (totals.cost_usd === null) return null;
  const title = 'What would have saved the most';
  if (savings.length === 0)
    return section(title, [
      paragraph(
        'No known fix would have saved you a cent or more. A miss whose cause is unknown has no fix, and is listed under Findings.',
      ),
    ]);
  return section(`${title} (upper estimates)`, [list(savings.map(describeSaving))]);
}

function describeHistory({
  last_at,
  last_version,
  sessions_since,
  has_stopped,
}: AuditFinding): string {
  const version = last_version
    ? `on Claude Code ${last_version}`
    : 'on an unknown version of Claude Code';
  if (last_at === null) return `This happened ${version}, at an unknown time.`;
  const last = `This last happened on ${formatLocal(last_at)}, ${version}.`;
  const since = `${plural(sessions_since, 'later session')}`;
  if (has_stopped) return `${last} It seems to have stopped: it did not happen in ${since}.`;
  if (sessions_since === 0)
    return `${last} No session has started since then, so it may still happen.`;
  return `${last} It did not happen in ${since}, but that could be chance.`;
}

function auditFinding(finding: AuditFinding, audit: Audit, options: AuditOptions): FindingBlock {
  const named = finding.sessions
    .slice(0, NAMED_SESSIONS)
    .map((alias) => audit.sessions.find(({ session }) => session === alias))
    .filter((tally) => tally !== undefined);
  const links = named.map((tally) => ({
    text: sessionName(tally, audit, options.projectNames),
    link: { to: 'session', id: tally.session } as const,
  }));
  const more = finding.sessions.length - named.length;
  const needsWatch = finding.name === 'unknown' || finding.name === 'past_the_start';
  return {
    kind: 'finding',
    label: finding.label,
    title: `${describeCost(finding)}, in ${plural(finding.request_count, 'request')}`,
    cause: describeCause(finding),
    outlook: describeHistory(finding),
    places: { label: named.length === 1 ? 'Session' : 'Sessions', links, more },
    remedy: needsWatch
      ? `Repeat the steps of the session “${links[0]?.text}” under “acp-qualify watch”, which compares the prompts block by block.`
      : finding.remedy,
  };
}

export function auditDocument(audit: Audit, options: AuditOptions): Document {
  const hasRequests = audit.totals.requests > 0;
  const notes = audit.warnings.filter(isNote);
  const warnings = audit.warnings.filter((warning) => !isNote(warning));
  return documentOf('ACP Qualify audit', [
    answer(audit, options.readAt),
    splitFigures(audit),
    savingsSection(audit),
    options.chart && { kind: 'chart', chart: options.chart },
    hasRequests && paragraph(describeTotals(audit)),
    section(
      'Findings',
      audit.findings.map((finding) => auditFinding(finding, audit, options)),
    ),
    section('Warnings', [list(warnings.map(({ message }) => message))]),
    otherModels(audit, options.pages),
    aside(LIMITS),
    fold('What the totals leave out', [list(notes.map(({ message }) => message))]),
    ...auditBreakdowns(audit, options),
  ]);
}
