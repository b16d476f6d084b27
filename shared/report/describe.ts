// A report in words. The window, the terminal and the exports all say the same things.
import { messageFor } from '../messages/fault.ts';
import { formatCount, formatShare, plural } from '../base/figures.ts';
import { isUnpinned } from '../base/pin.ts';
import { caseName } from '../procedure/cases.ts';
import { SUGGESTED_GROWTH } from '../procedure/options.ts';
import type { Front } from '../messages/advice.ts';
import { alertLabels, isAlert } from '../spending/alerts.ts';
import type { Section } from '../document/table.ts';
import { statusLabel } from '../base/text.ts';
import { formatUtc } from '../base/time.ts';
import { describeTotals } from './describe-audit.ts';
import { caseLines, continuationLines, promptLines, runtimeTotalLines } from './describe-cases.ts';
import {
  describeFinding,
  describeMisses,
  describePromptParts,
  predictionLines,
} from './describe-findings.ts';
import { describeReading, planUsageLines } from './describe-readings.ts';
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

export function subject(report: Report): string {
  const { kind, client, model, runtime } = report;
  const name =
    kind !== 'procedure' &&
    client.name &&
    `${[client.name, client.version].join(' ').trim()} with `;
  return `${name || ''}${model} on ${describeVersions(runtime)}`;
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
  return [describeMisses(report), why, spent].filter(Boolean).join(' ');
}

function verdictSentence(report: Report, front: Front): string {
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

function setUpLines(report: Report): string[] {
  const { runtime, options, thread, descriptor, requests } = report;
  const source = runtime.adapter_source
    ? ` (${ADAPTER_SOURCES[runtime.adapter_source].replace('your', 'the operator’s')})`
    : '';
  return [
    `Run ${report.id}, started ${formatUtc(report.started_at)}, with ACP Qualify ${report.console_version}`,
    report.recorded_from && `Recorded from a ${report.recorded_from} run`,
    report.kind !== 'import' &&
      `Agent: ${descriptor.name}${source}, reportsTokenUsage ${descriptor.reportsTokenUsage}; Node.js ${runtime.node ?? 'unknown'}`,
    report.mode === 'live' &&
      `Plan: ${runtime.plan ?? 'unknown'}. Usage credits: ${options.credits ?? 'not stated'} by the operator’s word, ${report.credits_switch} by the runtime’s`,
    report.spending
      ? `Requests: ${describeSpending(report.spending)}`
      : options.max_requests !== undefined && `Requests: at most ${options.max_requests}`,
    `Reuse needed: ${formatShare(options.min_reuse)}`,
    ...(thread
      ? [
          `Model requests: ${requests.begun} begun, ${requests.planned} planned. Time limit: ${options.timeout_seconds} s a request`,
          `Thread: ${thread.kind === 'own' ? 'the operator’s own' : 'built in'}, ${plural(thread.characters, 'character')}${thread.tools ? ` with ${plural(thread.tools, 'tool')}` : ''}, digest ${thread.digest}`,
          'Reconstruction: messages in a titled transcript, opened by session/load in a new process',
          `Session options: ${report.session_options.join(', ')}`,
        ]
      : []),
  ].flatMap((line) => line || []);
}

export const GROWTH_UNTRIED =
  'A growing conversation was not tried, and that is where clients lose their history.';

export function lacksGrowth({ kind, verdict, options }: Report): boolean {
  return kind === 'procedure' && verdict === 'passed' && !options.grow;
}

export function describeNotTried(steps: Report['not_tried']): string[] {
  const list = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(steps);
  return list ? [`The scenario was not seen to ${list}.`] : [];
}

function notTriedLines(report: Report, front: Front): string[] {
  const { verdict, not_tried } = report;
  if (verdict === 'passed' && not_tried.length > 0) return describeNotTried(not_tried);
  // The window has a button for it.
  return front === 'terminal' && lacksGrowth(report)
    ? [`${GROWTH_UNTRIED} Add --grow ${SUGGESTED_GROWTH}.`]
    : [];
}

/** What stands beside the verdict, unfolded. */
export function highlights(report: Report, front: Front = 'terminal'): Section[] {
  return [
    {
      title: 'Tokens',
      lines: report.summary?.totals.requests ? [describeTotals(report.summary)] : [],
    },
    { title: 'Findings', lines: report.findings.map(describeFinding) },
    { title: 'The simulator’s prediction', lines: predictionLines(report) },
    { title: 'Native continuation', lines: continuationLines(report) },
    { title: 'Not tried', lines: notTriedLines(report, front) },
    {
      title: 'Warnings',
      lines: report.warnings.flatMap((one) => (isAlert(one) ? [] : one.message)),
    },
  ].filter(({ lines }) => lines.length > 0);
}

/** Everything else, which may be folded away. */
export function details(report: Report): Section[] {
  return [
    {
      title: 'Plan usage',
      lines: [...planUsageLines(report), ...report.plan_usage.readings.map(describeReading)],
    },
    {
      title: 'Requests and answers',
      lines: caseLines(report),
    },
    {
      title: 'Prompts',
      lines: [
        ...(report.prompt_parts ? [describePromptParts(report.prompt_parts)] : []),
        ...promptLines(report),
      ],
    },
    {
      title: 'The runtime’s own totals',
      lines: runtimeTotalLines(report),
    },
    { title: 'Set-up', lines: setUpLines(report) },
    { title: 'Note', lines: report.note ? [report.note] : [] },
    { title: 'What this does not prove', lines: report.not_proven },
  ].filter(({ lines }) => lines.length > 0);
}

/** The status whose colour a verdict takes. A pass with an alert must not look green. */
export function toneStatus({ verdict, warnings }: Report): Report['verdict'] {
  return verdict === 'passed' && warnings.some(isAlert) ? 'inconclusive' : verdict;
}

export function describeKind({ kind, mode }: Pick<Report, 'kind' | 'mode'>): string {
  return kind === 'watch' ? `${mode} watch` : mode;
}
