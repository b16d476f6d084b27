// The procedure's cases in words.
import { UNREPORTED, formatCount, plural } from '../base/figures.ts';
import { caseName } from '../procedure/cases.ts';
import type { RequestUsage } from '../requests/usage.ts';
import { describeTokens, type Count } from '../trace/tokens.ts';
import type { CaseReport, Report } from './schema.ts';

/** A stream that never finished leaves only the output count that it started with. */
export function notFinal(requests: RequestUsage[]): string {
  const isOpen = requests.some((one) => one.stop_reason === null && one.output_tokens !== null);
  return isOpen ? ' (not final)' : '';
}

export function describeLifetimes({ cache_creation }: RequestUsage): string {
  const { ephemeral_1h_input_tokens: hour, ephemeral_5m_input_tokens: minutes } = cache_creation;
  return `1-hour writes ${formatCount(hour)}, 5-minute writes ${formatCount(minutes)}`;
}

function describeRequest(request: RequestUsage): string {
  return `${request.model ?? 'model unreported'}; ${describeTokens(request)}${notFinal([request])}; ${describeLifetimes(request)}`;
}

function formatEstimate(dollars: number | null): string {
  return dollars === null ? UNREPORTED : `$${dollars.toFixed(4)}`;
}

const RUNTIME_TOTALS_CAVEAT =
  'Claude Code’s totals overlap the token counts above, so do not add the two. Claude Code shows 0 for a count that it never received. Its cost estimate uses API list prices: it is not a bill, and does not measure your plan’s allowance.';

function moreOrFewer(difference: Count): string {
  if (difference === null) return 'an unreported number of extra';
  return `${formatCount(Math.abs(difference))} ${difference < 0 ? 'fewer' : 'more'}`;
}

export function continuationLines({ continuation, options }: Report): string[] {
  if (!continuation) return [];
  const {
    extra_written_tokens: extra,
    lost_read_tokens: lost,
    runtime_context_tokens: context,
  } = continuation;
  if (extra === null) return ['Not measured: the continuation cases did not all pass.'];
  return [
    `The rebuilt session wrote ${moreOrFewer(extra)} tokens to the cache than the resumed session. This is a measurement, not a failure.`,
    `The resumed session read ${moreOrFewer(lost)} tokens from the cache than the rebuilt session.`,
    `Claude Code added ${formatCount(context)} tokens of context to the resumed session only.`,
    options.rebuild_context
      ? 'The rebuilt session included the context that Claude Code adds.'
      : 'The rebuilt session held only the messages. To see whether that explains the difference, run it again with the lines that Claude Code adds between messages.',
  ];
}

export function describePrompt(
  prompt: NonNullable<CaseReport['prompt']>,
  mode: Report['mode'],
): string {
  const { blocks, baseline, first_difference: position } = prompt;
  const marks = [...blocks.keys()].filter((index) => blocks[index]?.marked);
  const read = blocks.filter(({ fate }) => fate === 'read').length;
  const block = position === null ? undefined : blocks[position];
  const where = block
    ? `${position} (${block.role}, ${plural(block.characters, 'character')})`
    : position;
  // The service only gives sums, and never says which blocks it read.
  const fate =
    mode === 'live'
      ? `of which the simulator predicts that ${read} are read from the cache`
      : `${read} read from the simulator’s cache`;
  return [
    `${plural(blocks.length, 'block')}, ${fate}`,
    marks.length > 0
      ? `cache breakpoints at ${marks.length === 1 ? 'block' : 'blocks'} ${marks.join(', ')}`
      : 'no cache breakpoints',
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

function perCase(
  { cases }: Report,
  linesOf: (one: CaseReport) => (string | null | undefined)[],
): string[] {
  return cases.flatMap((one, index) =>
    linesOf(one)
      .filter(Boolean)
      .map((line) => `${caseName(cases, index)}: ${line}`),
  );
}

export function promptLines(report: Report): string[] {
  return perCase(report, ({ prompt }) => [
    prompt &&
      `${describePrompt(prompt, report.mode)}; extra requests: ${describeExtraRequests(prompt)}`,
  ]);
}

/** After a plain pass, the prompts have nothing to explain. */
export function arePromptsWorthALook({ cases, verdict, reason, continuation }: Report): boolean {
  if (cases.length === 0) return false;
  return (verdict !== 'passed' && reason?.code !== 'history_lost') || continuation !== null;
}

export function runtimeTotalLines(report: Report): string[] {
  const totals = perCase(report, ({ usage }) => [
    usage?.runtime.usage &&
      `${describeTokens(usage.runtime.usage)}; estimate ${formatEstimate(usage.runtime.estimated_cost_usd)}`,
  ]);
  return totals.length > 0 ? [RUNTIME_TOTALS_CAVEAT, ...totals] : [];
}

export function caseLines(report: Report): string[] {
  return perCase(report, ({ usage, answer, reason }) => [
    ...Object.values(usage?.requests ?? {}).map(describeRequest),
    answer && `answered “${answer}”`,
    reason?.message,
  ]);
}
