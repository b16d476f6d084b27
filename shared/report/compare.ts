import type { ReasonCode } from '../reasons.ts';
import { CORE_CASES } from '../run/cases.ts';
import { baseModel } from '../run/match.ts';
import { UNREPORTED, formatCount, unique } from '../text.ts';
import { COUNTERS, COUNTER_LABELS, exactSum, PROMPT_COUNTERS } from '../usage/tokens.ts';
import { describeReuse, describeVersions, statusLabel, type Table } from './describe.ts';
import { markdownDocument, markdownList, markdownTable } from './markdown.ts';
import type { CaseReport, Report } from './schema.ts';

/** Changes smaller than these come from the run's tag or the runtime's own preamble. */
const TOLERANCE = { reuse: 0.02, promptGrowth: 0.1 };

/** These leave a run inconclusive, yet say something about the version that was run. */
const TELLING: (ReasonCode | undefined)[] = [
  'counters_unreported',
  'extra_request',
  'session_not_found',
];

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

const ASPECTS: Aspect[] = [
  { name: 'Versions', show: ({ runtime }) => describeVersions(runtime) },
  {
    name: 'Verdict',
    show: ({ verdict, reason }) =>
      reason && reason.code !== verdict ? `${verdict} (${reason.code})` : verdict,
    score: ({ verdict }) => Number(verdict === 'passed'),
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
];

function trendOf({ score, tolerance = 0 }: Aspect, baseline: Report, run: Report): Trend | null {
  const [before = null, after = null] = [score?.(baseline), score?.(run)];
  if (before === null || after === null) return null;
  if (Math.abs(after - before) <= tolerance) return 'same';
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
  return {
    result: result ?? 'not_comparable',
    baseline: baseline.id,
    run: run.id,
    evidence: unique([baseline.evidence, run.evidence]),
    obstacles,
    rows,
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
