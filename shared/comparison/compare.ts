import { unique } from '../base/collections.ts';
import type { ReasonCode } from '../messages/reasons.ts';
import { aside, documentOf, table, verdict, type Document } from '../document/blocks.ts';
import { renderMarkdown } from '../document/markdown.ts';
import { statusCell, type Table } from '../document/table.ts';
import { statusLabel } from '../base/text.ts';
import { NOT_RUN, aspectsOf, modelOf, type Aspect } from './aspects.ts';
import type { Report } from '../report/schema.ts';
import { separateCallsIn } from '../report/separate-calls.ts';

/** Keeps a change of exactly the tolerance within it, whatever binary fractions make of it. */
const ROUNDING = 1e-9;

/** These leave a run inconclusive, yet say something about the version that was run. */
const REASONS_ABOUT_THE_VERSION: (ReasonCode | undefined)[] = [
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

function hasSameThreshold(baseline: Report, run: Report): boolean {
  return baseline.options.min_reuse === run.options.min_reuse;
}

/** Another release can answer with another model although the same was asked for. */
function isNewDefault(baseline: Report, run: Report): boolean {
  return (
    baseline.runtime.claude_code !== run.runtime.claude_code &&
    (run.kind !== 'procedure' || baseline.model === run.model)
  );
}

/** Where both runs lose the cache, the shorter one loses less for that reason alone. */
function mayComeFromLength(trend: Trend, baseline: Report, run: Report): boolean {
  if (baseline.verdict !== 'failed' || run.verdict !== 'failed') return false;
  return trend === 'better' ? run.reuse.of < baseline.reuse.of : run.reuse.of > baseline.reuse.of;
}

function trendOf(aspect: Aspect, baseline: Report, run: Report): Trend | null {
  const { score, tolerance = 0, isAlike = () => true } = aspect;
  const [before = null, after = null] = [score?.(baseline), score?.(run)];
  if (before === null || after === null) return null;
  if (aspect.isByThreshold && !hasSameThreshold(baseline, run)) return null;
  if (Math.abs(after - before) <= tolerance + ROUNDING)
    return isAlike(baseline, run) ? 'same' : null;
  const trend = after > before ? 'better' : 'regressed';
  return aspect.worsensWithLength && mayComeFromLength(trend, baseline, run) ? null : trend;
}

/** Why the two are not runs of the same thing. */
export function differencesInKind(baseline: Report, run: Report): string[] {
  return [
    baseline.mode !== run.mode && `The modes differ: ${baseline.mode} and ${run.mode}.`,
    modelOf(baseline) !== modelOf(run) &&
      !isNewDefault(baseline, run) &&
      `The models differ: ${modelOf(baseline)} and ${modelOf(run)}.`,
    baseline.kind !== run.kind &&
      `The runs are of different kinds: ${baseline.kind} and ${run.kind}.`,
    baseline.kind === run.kind &&
      baseline.thread?.digest !== run.thread?.digest &&
      'The runs used different threads.',
    !baseline.options.stress !== !run.options.stress && 'Only one of the runs was a stress test.',
    !baseline.options.grow !== !run.options.grow &&
      'Only one of the runs had a growing conversation.',
    run.kind !== 'procedure' && baseline.client.name !== run.client.name && 'The clients differ.',
  ].filter((obstacle) => obstacle !== false);
}

/** It has nothing to judge, and still shows what its calls share. */
function hasOnlySeparateCalls({ reason, model_requests }: Report): boolean {
  return reason?.code === 'nothing_judged' && separateCallsIn(model_requests).paid !== null;
}

function obstaclesTo(baseline: Report, run: Report): string[] {
  const unfinished = [baseline, run].filter(
    (one) =>
      one.verdict !== 'passed' &&
      one.verdict !== 'failed' &&
      !REASONS_ABOUT_THE_VERSION.includes(one.reason?.code) &&
      ![baseline, run].every(hasOnlySeparateCalls),
  );
  return [
    ...differencesInKind(baseline, run),
    ...unfinished.map(
      (one) =>
        `Run ${one.id} is ${one.verdict}, so it says nothing about the version that it tested.`,
    ),
  ];
}

/** A regression outweighs a gain. */
function changeIn(rows: Comparison['rows']): Trend | undefined {
  return (['regressed', 'better'] as const).find((trend) =>
    rows.some((row) => row.trend === trend),
  );
}

export function compareReports(baseline: Report, run: Report): Comparison {
  const obstacles = unique(obstaclesTo(baseline, run));
  const aspects = aspectsOf(baseline, run);
  const rows = aspects.map((aspect) => ({
    aspect: aspect.name,
    baseline: aspect.show(baseline),
    run: aspect.show(run),
    trend: obstacles.length > 0 ? null : trendOf(aspect, baseline, run),
  }));
  const major = rows.filter((_, index) => !aspects[index]?.isMinor);
  const result = changeIn(major) ?? changeIn(rows) ?? rows.find(({ trend }) => trend)?.trend;
  const isUnlike =
    result === 'same' &&
    hasSameThreshold(baseline, run) &&
    baseline.reason?.code !== run.reason?.code;
  if (isUnlike) obstacles.push('The runs stopped at the same case, but for different reasons.');
  return {
    result: result && !isUnlike ? result : 'not_comparable',
    baseline: baseline.id,
    run: run.id,
    evidence: unique([baseline.evidence, run.evidence]),
    obstacles,
    rows: rows.filter((row) => row.baseline !== NOT_RUN || row.run !== NOT_RUN),
  };
}

function comparisonTable({ baseline, run, rows }: Comparison): Table {
  return {
    head: ['Aspect', `Baseline ${baseline}`, `Run ${run}`, 'Change'],
    rows: rows.map((row) => [
      row.aspect,
      row.baseline,
      row.run,
      row.trend ? statusCell(row.trend, row.trend) : '',
    ]),
    firstFigure: 4,
  };
}

export function comparisonDocument(comparison: Comparison): Document {
  const { result, obstacles, evidence } = comparison;
  return documentOf('ACP Qualify comparison', [
    verdict({ status: result, headline: statusLabel(result), reasons: obstacles }),
    // The two runs can be of different modes, so no banner can say this for them.
    ...evidence.map(aside),
    table('Comparison', comparisonTable(comparison)),
  ]);
}

export function comparisonToMarkdown(comparison: Comparison): string {
  return renderMarkdown(comparisonDocument(comparison));
}
