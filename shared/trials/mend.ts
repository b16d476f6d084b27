// The search for a fix: what each trial changes, and what counts as mended.
import type { RemedyChange } from '../cache/causes.ts';
import { missesIn, type Finding } from '../cache/findings.ts';
import { unique } from '../base/collections.ts';
import { plural } from '../base/figures.ts';
import { baseModel } from '../base/models.ts';
import { outcome } from '../report/describe.ts';
import type { Report } from '../report/schema.ts';
import { isConversation, isMainConversation } from '../requests/request.ts';
import { OPTIONS } from '../requests/setup.ts';
import { exactSum, promptTotal, sumOfTokens, type Count, type Tokens } from '../trace/tokens.ts';
import type { MissingLine } from './missing-lines.ts';

/** One thing that a trial sets. A release is chosen apart. */
export type Change = Exclude<RemedyChange, { type: 'release' }>;

export interface TrialSetup {
  /** Null for the adapter that the baseline had. */
  release: string | null;
  changes: Change[];
}

/** What a rehearsal of the scenario came to. */
export interface Measured {
  run: string;
  verdict: Report['verdict'];
  adapter: string | null;
  claude_code: string | null;
  lost_tokens: Count;
  /** Summed over the conversation's requests. */
  tokens: Tokens;
  /** Of the first request. */
  prompt_tokens: Count;
  unasked_tokens: Count;
}

export interface Trial extends TrialSetup, Measured {
  /** Its variables, each as NAME=VALUE. */
  runtime_env: string[];
  /** Why it mends nothing, whatever its verdict. */
  objection: string | null;
}

export interface Mend {
  baseline: string;
  before: Measured;
  client: string | null;
  /** The baseline once more, to show that the scenario repeats. */
  control: Measured | null;
  trials: Trial[];
  /** The index of the smallest change that passes. */
  best: number | null;
  /** The index of the trial that also ends the waste that fails nothing. */
  tidied: number | null;
  /** Why nothing was searched for. */
  obstacle: string | null;
  /** Findings for which no change worked, each with its place in the prompt. */
  untested: string[];
  /** By adapter version, what a rebuilt transcript lacked. */
  missing_lines: Record<string, MissingLine[]>;
  /** Releases that a finding names or that were asked for, and that did not run. */
  untried_releases: string[];
  not_tried: string[];
  cancelled: boolean;
}

export function measure(report: Report): Measured {
  const { id, verdict, runtime, findings, model_requests, reuse } = report;
  const own = model_requests.filter(isConversation);
  const unasked = findings.filter(({ kind }) => kind === 'unasked');
  return {
    run: id,
    verdict,
    adapter: runtime.adapter,
    claude_code: runtime.claude_code,
    lost_tokens: reuse.of > 0 ? missesIn(findings).lost : null,
    tokens: sumOfTokens(own),
    prompt_tokens: own[0] ? promptTotal(own[0]) : null,
    unasked_tokens:
      unasked.length > 0 ? exactSum(unasked.map(({ tokens }) => tokens)) : own[0] ? 0 : null,
  };
}

export function assignmentsIn(changes: Change[]): string[] {
  return changes.flatMap((change) =>
    change.type === 'variable' ? `${change.name}=${change.value}` : [],
  );
}

/** By their names within a session's options. */
export function optionsIn(changes: Change[]): Record<string, string | boolean> {
  return Object.fromEntries(
    changes.flatMap((one) =>
      one.type === 'option' ? [[one.name.slice(OPTIONS.length + 1), one.value]] : [],
    ),
  );
}

/** The same for any order of the changes. */
export function keyOf({ release, changes }: TrialSetup): string {
  return [release, ...changes.map((change) => JSON.stringify(change)).sort()].join();
}

function nameOf(change: Change): string {
  return 'name' in change ? change.name : change.type;
}

/** For each of these findings, the first way to mend it that is not applied yet. */
export function nextChanges(findings: Finding[], applied: Change[]): Change[] {
  const taken = new Set(applied.map(nameOf));
  const next = findings.flatMap(
    ({ changes }) =>
      changes.filter((one) => one.type !== 'release').find((one) => !taken.has(nameOf(one))) ?? [],
  );
  return [...new Map(next.map((change) => [nameOf(change), change])).values()];
}

export function modelsIn({ model_requests }: Report): string[] {
  return unique(
    model_requests
      .filter(isMainConversation)
      .flatMap(({ model }) => (model ? baseModel(model) : [])),
  ).sort();
}

export function objectionTo(trial: Report, baseline: Report): string | null {
  const [models, expected] = [trial, baseline].map((one) => modelsIn(one).join(' and '));
  const uncached = ({ findings }: Report): number =>
    findings.filter(({ cause }) => cause === 'caching_off').length;
  if (trial.verdict !== 'passed' && trial.verdict !== 'failed') return outcome(trial);
  if (models !== expected) return `It answered with ${models}, and not ${expected}.`;
  if (uncached(trial) > uncached(baseline)) return 'It turned caching off.';
  return trial.reuse.of < baseline.reuse.of
    ? `It judged ${plural(trial.reuse.of, 'request')}, and the baseline ${baseline.reuse.of}.`
    : null;
}

/** Why a second run of the same set-up is no repeat of the first. */
export function unrepeated(first: Report, second: Report): string | null {
  const causes = ({ findings }: Report): string =>
    unique(findings.flatMap(({ fails, message }) => (fails ? message : [])))
      .sort()
      .join();
  const difference =
    first.verdict !== second.verdict
      ? `its verdict was “${first.verdict}” and then “${second.verdict}”`
      : first.reuse.of !== second.reuse.of
        ? `${plural(first.reuse.of, 'request')} could be judged and then ${second.reuse.of}`
        : causes(first) !== causes(second) && 'it failed for other causes the second time';
  return difference
    ? `The scenario does not repeat: with nothing changed, ${difference}. Make it start from the same state each time.`
    : null;
}

export function mends({ verdict, objection }: Trial): boolean {
  return verdict === 'passed' && objection === null;
}

/** Of two that are equally small, a release wins, as it leaves nothing to remember. */
export function smallest(trials: Trial[]): Trial | undefined {
  const size = ({ release, changes }: Trial): number => changes.length + (release ? 0.5 : 0);
  return trials.filter(mends).toSorted((a, b) => size(a) - size(b))[0];
}
