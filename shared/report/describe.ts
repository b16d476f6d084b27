// A report in words. The window, the terminal and the exports all say the same things.
import { messageFor } from '../messages/fault.ts';
import { formatCount, formatShare, plural } from '../base/figures.ts';
import { isUnpinned } from '../base/pin.ts';
import { caseName } from '../procedure/cases.ts';
import { SUGGESTED_GROWTH } from '../procedure/options.ts';
import type { Front } from '../messages/advice.ts';
import { alertLabels, isAlert } from '../spending/alerts.ts';
import { statusLabel } from '../base/text.ts';
import { describeMisses, describeUnjudged } from './describe-findings.ts';
import type { Report } from './schema.ts';

export const ADAPTER_SOURCES = {
  chosen: 'chosen by hand',
  path: 'from your PATH',
  checkout: 'the checkout’s own',
  client: 'the client’s own',
} as const;

export function describeVersions(runtime: Report['runtime']): string {
  const { adapter, claude_code } = runtime;
  if (adapter === null && claude_code !== null) return `Claude Code ${claude_code}`;
  return `adapter ${adapter ?? 'unknown'}, Claude Code ${claude_code ?? 'unknown'}${isUnpinned(runtime) ? ' (unpinned)' : ''}`;
}

export function describeReuse({ lowest, passed, of }: Report['reuse']): string {
  return of > 1 ? `${passed} of ${of} passed, lowest ${formatShare(lowest)}` : formatShare(lowest);
}

export function headline({ verdict, mode, warnings }: Report): string {
  return [`${statusLabel(verdict)} (${mode})`, ...alertLabels(warnings)].join(', ');
}

export function describeSpending(spending: NonNullable<Report['spending']>): string {
  const { agreed, sent, unconfirmed } = spending;
  const certain = `${formatCount(sent)} sent, of ${formatCount(agreed)} agreed`;
  if (unconfirmed === 0) return certain;
  return `${certain}; ${formatCount(unconfirmed)} more may have arrived, but got no answer`;
}

function describeCount({ spending, model_requests }: Report): string {
  return spending
    ? `${formatCount(spending.sent)} of ${plural(spending.agreed, 'request')}`
    : plural(model_requests.length, 'request');
}

export function describeProgress(report: Report): string {
  const { cases, verdict } = report;
  if (verdict !== 'running') return headline(report);
  if (report.kind !== 'procedure')
    return `Watching: ${describeCount(report)} so far. ${describeMisses(report) ?? ''}`.trim();
  const index = cases.findLastIndex(({ status }) => status !== 'not_run');
  const latest = cases[index];
  if (!latest) return 'Checking the prerequisites once more…';
  return `Case ${index + 1} of ${cases.length}, ${caseName(cases, index)}: ${statusLabel(latest.status).toLowerCase()}`;
}

export function subject({ kind, client, model, runtime, descriptor, summary }: Report): string {
  if (kind === 'probe') return `A probe of ${descriptor.name}`;
  const models = summary?.models.filter(({ name }) => name !== 'unknown') ?? [];
  if (models.length > 1) return `Past conversations with ${models.length} models`;
  const setting = `${model} on ${describeVersions(runtime)}`;
  if (kind === 'procedure' || !client.name) return setting;
  return `${[client.name, client.version].join(' ').trim()} with ${setting}`;
}

/** The verdict in a sentence or two, with whatever the service said about spending. */
export function outcome(report: Report, front: Front = 'terminal'): string {
  const alerts = report.warnings.filter(isAlert).map(({ message }) => message);
  return [verdictSentence(report, front), ...alerts].join(' ');
}

function conversationSentence(report: Report, front: Front): string {
  const { reason, pin } = report;
  const why = reason && reason.code !== 'requests_missed' && messageFor(reason, front, pin);
  const spent =
    report.spending &&
    report.model_requests.length > 0 &&
    `Requests: ${describeSpending(report.spending)}.`;
  return [describeMisses(report), ...describeUnjudged(report), why, spent]
    .filter(Boolean)
    .join(' ');
}

function verdictSentence(report: Report, front: Front): string {
  if (report.kind === 'probe' && report.verdict === 'passed')
    return 'The agent answered both prompts.';
  if (report.kind !== 'procedure') return conversationSentence(report, front);
  const repeated = report.cases.filter(({ id }) => id === 'reconstructed');
  const passed = repeated.filter(({ status }) => status === 'passed').length;
  const repeats = repeated.length > 1 ? ` Repeats: ${passed} of ${repeated.length} passed.` : '';
  if (report.reason) return messageFor(report.reason, front, report.pin) + repeats;
  if (report.verdict === 'running') return 'The run has not ended yet.';
  const grown = report.options.grow ? ' It kept the cache as it grew.' : '';
  const least = report.reuse.of > 1 && report.reuse.lowest !== 1 ? 'at least ' : '';
  return `The rebuilt conversation read ${least}${formatShare(report.reuse.lowest)} of what the first case cached.${repeats}${grown}`;
}

export const GROWTH_UNTRIED =
  'A growing conversation was not tried, and that is where clients lose their history.';

export function lacksGrowth({ kind, verdict, options }: Report): boolean {
  return kind === 'procedure' && verdict === 'passed' && !options.grow;
}

export function describeNotTried(steps: Report['not_tried']): string[] {
  const untried = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(steps);
  return untried ? [`The scenario was not seen to ${untried}.`] : [];
}

export function notTriedLines(report: Report, front: Front): string[] {
  const { verdict, not_tried } = report;
  if (verdict === 'passed' && not_tried.length > 0) return describeNotTried(not_tried);
  // The window has a button for it.
  return front === 'terminal' && lacksGrowth(report)
    ? [`${GROWTH_UNTRIED} Add --grow ${SUGGESTED_GROWTH}.`]
    : [];
}

export function describeKind({ kind, mode }: Pick<Report, 'kind' | 'mode'>): string {
  return kind === 'watch' || kind === 'probe' ? `${mode} ${kind}` : mode;
}
