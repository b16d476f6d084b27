import type { ReasonCode } from '../reasons.ts';
import { CASES, CORE_CASES } from '../run/cases.ts';
import { baseModel } from '../run/match.ts';
import { UNREPORTED, formatCount, keysOf, unique } from '../text.ts';
import { COUNTERS, COUNTER_LABELS, exactSum, PROMPT_COUNTERS, share } from '../usage/tokens.ts';
import { describeReuse, describeVersions, statusLabel, type Table } from './describe.ts';
import { markdownDocument, markdownList, markdownTable } from './markdown.ts';
import type { CaseReport, Report } from './schema.ts';

/** Changes smaller than these come from the run's tag or the runtime's own preamble. */
const TOLERANCE = { reuse: 0.02, promptGrowth: 0.1 };
/** Keeps a change of exactly the tolerance within it, whatever binary fractions make of it. */
const ROUNDING = 1e-9;

/** These leave a run inconclusive, yet say something about the version that was run. */
const TELLING: (ReasonCode | undefined)[] = [
  'counters_unreported',
  'extra_request',
  'session_not_found',
];

const NOT_RUN = 'not run';

type Trend = 'better' | 'same' | 'regressed';

export interface Comparison {
  result: Trend | 'not_comparable';
  baseline: string;
  run: string;
  evidence: string[];
  /** Why the runs cannot be compared. */
  obstacles: string[];
  rows: { aspect: string; baseline: string; run: string; trend: Trend | null }[];
}

interface Aspect {
  name: string;
  show: (report: Report) => string;
  /** Higher is better. Null where the run has no evidence. */
  score?: (report: Report) => number | null;
  tolerance?: number;
  /** Whether equal scores mean the same thing. */
  isAlike?: (a: Report, b: Report) => boolean;
}

function asked({ cases }: Report): CaseReport[] {
  return cases.filter(({ id, totals }) => CORE_CASES.includes(id) && totals.input_tokens.of > 0);
}

function promptSize({ cases: [initial] }: Report): number | null {
  return initial?.totals.input_tokens.of === 1
    ? exactSum(PROMPT_COUNTERS.map((counter) => initial.totals[counter].value))
    : null;
}

function requestCounts(report: Report): number[] {
  return asked(report).map(({ totals, prompt }) => {
    const seenBySimulator =
      1 + (prompt?.extra_requests.filter(({ kind }) => kind === 'model').length ?? 0);
    return Math.max(totals.input_tokens.of, seenBySimulator);
  });
}

function reportedCounters(report: Report): string[] {
  const cases = asked(report);
  const always = COUNTERS.filter((counter) =>
    cases.every(({ totals }) => totals[counter].reported === totals[counter].of),
  );
  return cases.length > 0 ? always.map((counter) => COUNTER_LABELS[counter].toLowerCase()) : [];
}

/** How far a run got. The cases stand in an order in which each needs the ones before it. */
function progressOf({ verdict, cases }: Report): number {
  const order = keysOf(CASES);
  const stuck = cases.find(({ status }) => status !== 'passed');
  return verdict === 'passed' || !stuck ? order.length : order.indexOf(stuck.id);
}

/** As a share of the prompt, so that the tolerance for reuse applies. */
function continuationAspect(
  name: string,
  figure: 'extra_written_tokens' | 'lost_read_tokens',
): Aspect {
  return {
    name,
    show: ({ continuation }) => (continuation ? formatCount(continuation[figure]) : NOT_RUN),
    score: (report) => {
      const loss = share(report.continuation?.[figure] ?? null, promptSize(report));
      return loss && -loss;
    },
    tolerance: TOLERANCE.reuse,
  };
}

const ASPECTS: Aspect[] = [
  { name: 'Versions', show: ({ runtime }) => describeVersions(runtime) },
  {
    name: 'Verdict',
    show: ({ verdict, reason }) =>
      reason && reason.code !== verdict ? `${verdict} (${reason.code})` : verdict,
    score: progressOf,
    isAlike: (a, b) => a.reason?.code === b.reason?.code,
  },
  {
    name: 'Reuse',
    show: ({ reuse }) => describeReuse(reuse),
    score: ({ reuse }) => reuse.lowest,
    tolerance: TOLERANCE.reuse,
  },
  {
    name: 'Prompt tokens',
    show: (report) => formatCount(promptSize(report)),
    score(report) {
      const size = promptSize(report);
      return size ? -Math.log(size) : null;
    },
    tolerance: Math.log(1 + TOLERANCE.promptGrowth),
  },
  {
    name: 'Requests',
    show: (report) =>
      `${requestCounts(report).reduce((a, b) => a + b, 0)} for ${asked(report).length} prompts`,
    score: (report) => (asked(report).length > 0 ? -Math.max(...requestCounts(report)) : null),
  },
  {
    name: 'Cache lifetime',
    show: ({ cases: [initial] }) => initial?.tier ?? UNREPORTED,
    score: ({ cases: [initial] }) =>
      initial?.tier ? ['5m', 'mixed', '1h'].indexOf(initial.tier) : null,
  },
  {
    name: 'Counters reported',
    show: (report) => reportedCounters(report).join(', ') || 'none',
    score: (report) => (asked(report).length > 0 ? reportedCounters(report).length : null),
  },
  continuationAspect('Extra tokens written by reconstruction', 'extra_written_tokens'),
  continuationAspect('Cached tokens lost by reconstruction', 'lost_read_tokens'),
];

function trendOf(aspect: Aspect, baseline: Report, run: Report): Trend | null {
  const { score, tolerance = 0, isAlike = () => true } = aspect;
  const [before = null, after = null] = [score?.(baseline), score?.(run)];
  if (before === null || after === null) return null;
  if (Math.abs(after - before) <= tolerance + ROUNDING)
    return isAlike(baseline, run) ? 'same' : null;
  return after > before ? 'better' : 'regressed';
}

/** An alias such as "opus" is whichever model answered to it. */
function modelOf(report: Report): string {
  const [first] = Object.values(report.cases[0]?.usage?.requests ?? {});
  return baseModel(
    report.model.startsWith('claude-') ? report.model : (first?.model ?? report.model),
  );
}

function obstaclesTo(baseline: Report, run: Report): string[] {
  const unfinished = [baseline, run].filter(
    ({ verdict, reason }) =>
      verdict !== 'passed' && verdict !== 'failed' && !TELLING.includes(reason?.code),
  );
  return [
    baseline.mode !== run.mode && `The modes differ: ${baseline.mode} and ${run.mode}.`,
    modelOf(baseline) !== modelOf(run) &&
      `The models differ: ${modelOf(baseline)} and ${modelOf(run)}.`,
    baseline.thread.digest !== run.thread.digest && 'The threads differ.',
    ...unfinished.map(
      ({ id, verdict }) => `Run ${id} is ${verdict}, which says nothing about its version.`,
    ),
  ].flatMap((obstacle) => obstacle || []);
}

export function compareReports(baseline: Report, run: Report): Comparison {
  const obstacles = unique(obstaclesTo(baseline, run));
  const rows = ASPECTS.map((aspect) => ({
    aspect: aspect.name,
    baseline: aspect.show(baseline),
    run: aspect.show(run),
    trend: obstacles.length > 0 ? null : trendOf(aspect, baseline, run),
  }));
  const result = (['regressed', 'better', 'same'] as const).find((trend) =>
    rows.some((row) => row.trend === trend),
  );
  const isUnlike = result === 'same' && baseline.reason?.code !== run.reason?.code;
  if (isUnlike) obstacles.push('The runs stopped at the same case, for different reasons.');
  return {
    result: result && !isUnlike ? result : 'not_comparable',
    baseline: baseline.id,
    run: run.id,
    evidence: unique([baseline.evidence, run.evidence]),
    obstacles,
    rows: rows.filter((row) => row.baseline !== NOT_RUN || row.run !== NOT_RUN),
  };
}

export function comparisonTable({ baseline, run, rows }: Comparison): Table {
  return {
    head: ['Aspect', `Baseline ${baseline}`, `Run ${run}`, 'Change'],
    rows: rows.map((row) => [row.aspect, row.baseline, row.run, row.trend ?? '']),
    firstFigure: 4,
  };
}

export function comparisonToMarkdown(comparison: Comparison): string {
  return markdownDocument([
    `## ACP Qualify comparison: ${statusLabel(comparison.result)}`,
    ...comparison.evidence.map((line) => `> ${line}`),
    markdownList(comparison.obstacles),
    markdownTable(comparisonTable(comparison)),
  ]);
}
