// A report in words. The window, the terminal and the exports all say the same things.
import { alertLabels, isAlert } from '../run/alerts.ts';
import { messageFor, type Front } from '../reasons.ts';
import {
  SOURCE_LABELS,
  describeAge,
  describeChange,
  formatPercent,
  windowLabel,
} from '../plan-usage/describe.ts';
import type { Change } from '../plan-usage/change.ts';
import type { StoredReading } from '../plan-usage/reading.ts';
import { caseName } from '../run/cases.ts';
import { isUnpinned } from '../run/pin.ts';
import { UNREPORTED, capitalize, formatCount, formatShare, formatUtc, plural } from '../text.ts';
import type { ModelRequest } from '../usage/ledger.ts';
import { COUNTERS, COUNTER_LABELS, formatTotal, type Tokens } from '../usage/tokens.ts';
import type { CaseReport, Report } from './schema.ts';

export interface Table {
  head: string[];
  rows: string[][];
  /** The columns from this one on hold figures. */
  firstFigure: number;
}

export interface Section {
  title: string;
  lines: string[];
}

export const ADAPTER_SOURCES = {
  chosen: 'chosen by hand',
  path: 'from your PATH',
  checkout: 'the checkout’s own',
} as const;

export function statusLabel(status: string): string {
  return capitalize(status.replaceAll('_', ' '));
}

export function describeVersions(runtime: Report['runtime']): string {
  const { adapter, claude_code } = runtime;
  return `adapter ${adapter ?? 'unknown'}, Claude Code ${claude_code ?? 'unknown'}${isUnpinned(runtime) ? ' (unpinned)' : ''}`;
}

export function describeReuse({ lowest, passed, of }: Report['reuse']): string {
  return of > 1 ? `${passed} of ${of} passed, lowest ${formatShare(lowest)}` : formatShare(lowest);
}

export function headline({ verdict, mode, warnings }: Report): string {
  return [`${statusLabel(verdict)} (${mode})`, ...alertLabels(warnings)].join(', ');
}

export function describeProgress(report: Report): string {
  const { cases, verdict } = report;
  if (verdict !== 'running') return headline(report);
  const index = cases.findLastIndex(({ status }) => status !== 'not_run');
  const latest = cases[index];
  if (!latest) return 'Checking the prerequisites once more…';
  return `Case ${index + 1} of ${cases.length}, ${caseName(cases, index)}: ${statusLabel(latest.status).toLowerCase()}`;
}

export function subject(report: Report): string {
  return `${report.model} on ${describeVersions(report.runtime)}`;
}

/** The verdict in a sentence or two, with whatever the service said about spending. */
export function outcome(report: Report, front: Front = 'terminal'): string {
  const alerts = report.warnings.filter(isAlert).map(({ message }) => message);
  return [verdictSentence(report, front), ...alerts].join(' ');
}

function verdictSentence(report: Report, front: Front): string {
  const repeats =
    report.reuse.of > 1 ? ` Repeats: ${report.reuse.passed} of ${report.reuse.of} passed.` : '';
  if (report.reason) return messageFor(report.reason, front) + repeats;
  if (report.verdict === 'running') return 'The run has not ended yet.';
  const least = report.reuse.of > 1 ? 'at least ' : '';
  return `The rebuilt conversation read ${least}${formatShare(report.reuse.lowest)} of what the first case cached.${repeats}`;
}

export function describeTokens(tokens: Tokens): string {
  return COUNTERS.map(
    (counter) => `${COUNTER_LABELS[counter].toLowerCase()} ${formatCount(tokens[counter])}`,
  ).join(', ');
}

/** A stream that never finished leaves only the output count that it started with. */
function notFinal(requests: ModelRequest[]): string {
  const isOpen = requests.some((one) => one.stop_reason === null && one.output_tokens !== null);
  return isOpen ? ' (not final)' : '';
}

/** A dash where no request was made, so that there was nothing to report. */
export function counterCells({ totals, usage }: CaseReport): string[] {
  const requests = Object.values(usage?.requests ?? {});
  return COUNTERS.map((counter) => {
    if (totals[counter].of === 0) return '–';
    return formatTotal(totals[counter]) + (counter === 'output_tokens' ? notFinal(requests) : '');
  });
}

export function caseTable({ cases }: Report): Table {
  return {
    head: ['Case', 'Cache policy', 'Status', ...Object.values(COUNTER_LABELS)],
    rows: cases.map((one, index) => [
      caseName(cases, index),
      one.cache_policy,
      statusLabel(one.status),
      ...counterCells(one),
    ]),
    firstFigure: 3,
  };
}

export function describeLifetimes({ cache_creation }: ModelRequest): string {
  const { ephemeral_1h_input_tokens: hour, ephemeral_5m_input_tokens: minutes } = cache_creation;
  return `1-hour writes ${formatCount(hour)}, 5-minute writes ${formatCount(minutes)}`;
}

function describeRequest(request: ModelRequest): string {
  return `${request.model ?? 'model unreported'}; ${describeTokens(request)}${notFinal([request])}; ${describeLifetimes(request)}`;
}

function formatEstimate(dollars: number | null): string {
  return dollars === null ? UNREPORTED : `$${dollars.toFixed(4)}`;
}

const RUNTIME_TOTALS_CAVEAT =
  'These overlap the counters above and are never added to them. The runtime gives 0 for a counter that it never got. The estimate is at list price: no bill, and no measure of plan allowance.';

function continuationLines({ continuation, options }: Report): string[] {
  if (!continuation) return [];
  const {
    extra_written_tokens: extra,
    lost_read_tokens: lost,
    runtime_context_tokens: context,
  } = continuation;
  if (extra === null) return ['Not measured: the continuation cases did not all pass.'];
  return [
    `Extra tokens written by reconstruction: ${formatCount(extra)}. This is a measurement, not a failure.`,
    `Tokens that only native continuation read from the cache: ${formatCount(lost)}.`,
    `Context that the runtime added to the native prompt alone: ${formatCount(context)} tokens.`,
    options.rebuild_context
      ? 'The reconstruction rebuilt the runtime’s own context.'
      : 'The reconstruction held the messages only. Rebuilding the runtime’s context too shows whether that is the difference.',
  ];
}

export function describePrompt(prompt: NonNullable<CaseReport['prompt']>): string {
  const { blocks, baseline, first_difference: position } = prompt;
  const marks = blocks.flatMap(({ marked }, index) => (marked ? index : []));
  const read = blocks.filter(({ fate }) => fate === 'read').length;
  const block = position === null ? undefined : blocks[position];
  const where = block
    ? `${position} (${block.role}, ${plural(block.characters, 'character')})`
    : position;
  return [
    `${plural(blocks.length, 'block')}, ${read} read from the cache`,
    marks.length > 0 ? `cache marks on ${marks.join(', ')}` : 'no cache marks',
    baseline &&
      (position === null
        ? `same as ${baseline}`
        : `first differs from ${baseline} at block ${where}`),
  ]
    .filter(Boolean)
    .join('; ');
}

export function describeExtraRequests({
  extra_requests,
}: NonNullable<CaseReport['prompt']>): string {
  const kinds = { model: 'model request', other: 'not a model request', refused: 'refused' };
  return (
    extra_requests.map(({ kind, target }) => `${target} (${kinds[kind]})`).join(', ') || 'none'
  );
}

export function describeReading(reading: StoredReading): string {
  const windows = reading.windows.map(
    ({ id, used_percent, resets_at }) =>
      `${windowLabel(id)} ${formatPercent(used_percent)}, resets ${resets_at ? formatUtc(resets_at) : 'unknown'}`,
  );
  const note =
    ['', ...(reading.problems ?? [])].join(' ') + (reading.note && ` Note: ${reading.note}`);
  return `${capitalize(reading.phase ?? 'reading')}, ${formatUtc(reading.taken_at)} (${describeAge(reading)}): ${windows.join('; ')}.${note}`;
}

function changeLine(change: Change): string {
  const source = change.source === 'operator' ? 'operator’s readings' : SOURCE_LABELS.runtime;
  const when = change.after_taken_at ? `, by ${formatUtc(change.after_taken_at)}` : '';
  const line = `Change in ${windowLabel(change.window)} (${source}${when}): ${describeChange(change)}.`;
  return [line, ...change.caveats.map(({ message }) => message)].join(' ');
}

export function planUsageLines({ plan_usage }: Report): string[] {
  const skipped = plan_usage.skipped ? ['The operator skipped the reading before the run.'] : [];
  return [...skipped, ...plan_usage.changes.map(changeLine)];
}

function setUpLines(report: Report): string[] {
  const { runtime, options, thread, descriptor, requests } = report;
  const source = runtime.adapter_source
    ? ` (${ADAPTER_SOURCES[runtime.adapter_source].replace('your', 'the operator’s')})`
    : '';
  return [
    `Run ${report.id}, started ${formatUtc(report.started_at)}, with ACP Qualify ${report.console_version}`,
    report.recorded_from && `Recorded from a ${report.recorded_from} run`,
    `Agent: ${descriptor.name}${source}, reportsTokenUsage ${descriptor.reportsTokenUsage}; Node.js ${runtime.node ?? 'unknown'}`,
    report.mode === 'live' &&
      `Plan: ${runtime.plan ?? 'unknown'}. Usage credits: ${options.credits ?? 'not stated'} by the operator’s word, ${report.credits_switch} by the runtime’s`,
    `Model requests: ${requests.begun} begun, ${requests.planned} planned`,
    `Thread: ${thread.kind === 'own' ? 'the operator’s own' : 'built in'}, ${plural(thread.characters, 'character')}, digest ${thread.digest}`,
    'Reconstruction: text messages in a titled transcript, opened by session/load in a new process',
    `Reuse needed: ${formatShare(options.min_reuse)}. Time limit: ${options.timeout_seconds} s a request`,
    `Session options: ${report.session_options.join(', ')}`,
  ].flatMap((line) => line || []);
}

/** What stands beside the verdict, unfolded. */
export function findings(report: Report): Section[] {
  return [
    { title: 'Likely causes', lines: report.causes.map(({ message }) => message) },
    { title: 'Native continuation', lines: continuationLines(report) },
    {
      title: 'Warnings',
      lines: report.warnings.flatMap((one) => (isAlert(one) ? [] : one.message)),
    },
  ].filter(({ lines }) => lines.length > 0);
}

function perCase(
  { cases }: Report,
  linesOf: (one: CaseReport) => (string | null | undefined)[],
): string[] {
  return cases.flatMap((one, index) =>
    linesOf(one).flatMap((line) => (line ? `${caseName(cases, index)}: ${line}` : [])),
  );
}

export function promptLines(report: Report): string[] {
  return perCase(report, ({ prompt }) => [
    prompt && `${describePrompt(prompt)}; extra requests: ${describeExtraRequests(prompt)}`,
  ]);
}

/** After a plain pass, the prompts have nothing to explain. */
export function arePromptsWorthALook({ verdict, continuation }: Report): boolean {
  return verdict !== 'passed' || continuation !== null;
}

export function runtimeTotalLines(report: Report): string[] {
  const totals = perCase(report, ({ usage }) => [
    usage?.runtime.usage &&
      `${describeTokens(usage.runtime.usage)}; estimate ${formatEstimate(usage.runtime.estimated_cost_usd)}`,
  ]);
  return totals.length > 0 ? [RUNTIME_TOTALS_CAVEAT, ...totals] : [];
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
      lines: perCase(report, ({ usage, answer, reason }) => [
        ...Object.values(usage?.requests ?? {}).map(describeRequest),
        answer && `answered “${answer}”`,
        reason?.message,
      ]),
    },
    { title: 'Prompts, as the simulator saw them', lines: promptLines(report) },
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
