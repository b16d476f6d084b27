// A report in words. The window, the terminal and the exports all say the same things.
import { messageFor } from '../messages/fault.ts';
import { formatCount, formatShare, plural } from '../base/figures.ts';
import { isUnpinned } from '../base/pin.ts';
import type { Finding } from '../cache/findings.ts';
import { caseName } from '../procedure/cases.ts';
import { SUGGESTED_GROWTH } from '../procedure/options.ts';
import type { Front } from '../messages/advice.ts';
import { alertLabels, isAlert } from '../spending/alerts.ts';
import { anyOf, statusLabel } from '../base/text.ts';
import { describeMisses, describeSeparateCalls, describeUnjudged } from './describe-findings.ts';
import type { Report } from './schema.ts';

export const ADAPTER_SOURCES = {
  chosen: 'chosen by you',
  path: 'from your PATH',
  checkout: 'installed with ACP Qualify',
  client: 'the client’s own',
} as const;

export function describeVersions(runtime: Report['runtime'], mark = 'unpinned'): string {
  const { adapter, sdk, claude_code } = runtime;
  if (adapter === null && claude_code !== null)
    return `${sdk ? `Agent SDK ${sdk}, ` : ''}Claude Code ${claude_code}`;
  return `adapter ${adapter ?? 'unknown'}, Claude Code ${claude_code ?? 'unknown'}${isUnpinned(runtime) ? ` (${mark})` : ''}`;
}

export function describeReuse({ lowest, passed, of }: Report['reuse']): string {
  return of > 1 ? `${passed} of ${of} passed, lowest ${formatShare(lowest)}` : formatShare(lowest);
}

const NO_CONVERSATION =
  'No request could be checked for a cache hit, because that needs two requests in the same conversation.';

export function hasUnshared({ findings }: { findings: Pick<Finding, 'kind'>[] }): boolean {
  return findings.some(({ kind }) => kind === 'unshared');
}

export function headline({ verdict, mode, warnings, findings, reason }: Report): string {
  const title = [`${statusLabel(verdict)} (${mode})`, ...alertLabels(warnings)].join(', ');
  const leads = hasUnshared({ findings }) && (!reason || reason.code === 'nothing_judged');
  return leads ? `Each call pays for the same text again. ${title}` : title;
}

export function describeSpending(spending: NonNullable<Report['spending']>): string {
  const { agreed, sent, unconfirmed } = spending;
  const certain = `${formatCount(sent)} sent, of the ${formatCount(agreed)} that you allowed`;
  if (unconfirmed === 0) return certain;
  return `${certain}; ${formatCount(unconfirmed)} more may have reached the API, but got no answer`;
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

/** By the name that it gives itself, or else by its package and its command. */
export function describeClient({ name, version, package: own }: Report['client']): string | null {
  if (version !== null || !own) return name && [name, version].join(' ').trim();
  return `${[own.name, own.version].join(' ').trim()} (${name})`;
}

export function subject({ kind, client, model, runtime, descriptor, summary }: Report): string {
  if (kind === 'probe') return `A probe of ${descriptor.name}`;
  const models = summary?.models.filter(({ name }) => name !== 'unknown') ?? [];
  if (models.length > 1) return `Past conversations with ${models.length} models`;
  const hasVersions = runtime.adapter !== null || runtime.claude_code !== null;
  // Such a client started no Claude Code, so there is no model to name either.
  if (kind === 'watch' && !hasVersions && client.name) return String(describeClient(client));
  const versions = describeVersions(runtime, 'unpinned: not the versions that ACP Qualify targets');
  const setting = hasVersions ? `${model} on ${versions}` : model;
  if (kind === 'procedure' || !client.name) return setting;
  return `${describeClient(client)} with ${setting}`;
}

/** The verdict in a sentence or two, with whatever the service said about spending. */
export function outcome(report: Report, front: Front = 'terminal'): string {
  // An alert that stopped the run is already its reason.
  const alerts = report.warnings
    .filter((warning) => isAlert(warning) && warning.code !== report.reason?.code)
    .map(({ message }) => message);
  return [verdictSentence(report, front), ...alerts].join(' ');
}

function conversationSentence(report: Report, front: Front): string {
  const { reason, pin } = report;
  const why = reason && reason.code !== 'requests_missed' && messageFor(reason, front, pin);
  const spent =
    report.spending &&
    report.model_requests.length > 0 &&
    `Requests: ${describeSpending(report.spending)}.`;
  // Separate calls have nothing to judge, so what they shared is the result.
  const isUnjudged = reason?.code === 'nothing_judged';
  const calls = (isUnjudged || hasUnshared(report)) && describeSeparateCalls(report);
  const ending = calls && isUnjudged ? NO_CONVERSATION : why;
  return [calls, describeMisses(report), ...describeUnjudged(report), ending, spent]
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
  const grown = report.options.grow ? ' It kept hitting the cache as it grew.' : '';
  const least = report.reuse.of > 1 && report.reuse.lowest !== 1 ? 'at least ' : '';
  return `The rebuilt conversation read ${least}${formatShare(report.reuse.lowest)} of the tokens that the first request cached.${repeats}${grown}`;
}

export const GROWTH_UNTRIED =
  'This run did not test a conversation that grows over several turns, which is where clients often lose the cache.';

export function lacksGrowth({ kind, verdict, options }: Report): boolean {
  return kind === 'procedure' && verdict === 'passed' && !options.grow;
}

function describeNotTried(steps: Report['not_tried']): string[] {
  const untried = anyOf(steps);
  return untried
    ? [
        `ACP Qualify did not see the client ${untried}, so a miss caused by that would not show here.`,
      ]
    : [];
}

export const STRESS_OFFER: Record<Front, string> = {
  terminal: 'Add --stress, and the rehearsal will try to trigger these.',
  window: 'Turn on “Test under stress”, and the rehearsal will try to trigger these.',
};

export function notTriedLines(report: Report, front: Front): string[] {
  const { verdict, not_tried } = report;
  if (verdict === 'passed' && not_tried.length > 0) {
    const offer = report.mode === 'rehearsal' ? [STRESS_OFFER[front]] : [];
    return [...describeNotTried(not_tried), ...offer];
  }
  // The window has a button for it.
  return front === 'terminal' && lacksGrowth(report)
    ? [`${GROWTH_UNTRIED} Add --grow ${SUGGESTED_GROWTH} to test that.`]
    : [];
}

export function describeKind({ kind, mode }: Pick<Report, 'kind' | 'mode'>): string {
  return kind === 'watch' || kind === 'probe' ? `${mode} ${kind}` : mode;
}
