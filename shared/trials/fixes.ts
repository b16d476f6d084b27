// Which of a mend's trials count as a fix. The first trial is the baseline: the scenario as it is.
import { compare, gt, gte, valid } from 'semver';
import { unique } from '../base/collections.ts';
import { STABLE_RESUME, isOlder } from '../cache/routes.ts';
import type { Release } from '../releases/release.ts';
import { difference } from '../trace/tokens.ts';
import type { MissingLine } from './missing-lines.ts';
import { statusOf, trialOn, type Search } from './search.ts';
import { isJudged, isSameSetup, keepsOwnRelease, routeOf, wasteOf, type Trial } from './trial.ts';

export type Objection = 'unjudged' | 'other_model' | 'caching_off' | 'fewer_requests' | 'earlier';

function uncachedFindings({ findings }: Trial): number {
  return findings.filter(({ cause }) => cause === 'caching_off').length;
}

/** Why a trial mends nothing, whatever its verdict. */
export function objectionTo(trial: Trial, baseline: Trial): Objection | null {
  if (trial.earlier_objection) return 'earlier';
  if (!isJudged(trial)) return 'unjudged';
  // A release may bring another default model, which is what its users get, and is stated with it.
  if (!trial.release && trial.models.join() !== baseline.models.join()) return 'other_model';
  if (uncachedFindings(trial) > uncachedFindings(baseline)) return 'caching_off';
  if (Number(trial.judged_requests) < Number(baseline.judged_requests)) return 'fewer_requests';
  return null;
}

export function mends(trial: Trial, baseline: Trial): boolean {
  return trial.verdict === 'passed' && objectionTo(trial, baseline) === null;
}

export function losesLess(trial: Trial, baseline: Trial): boolean {
  const gain = difference(wasteOf(baseline), wasteOf(trial));
  return gain !== null && gain > 0 && objectionTo(trial, baseline) === null;
}

/** It hits the cache only because a change of the client's never reaches the model. */
export function ignoresChange({ findings }: Trial): boolean {
  return findings.some(({ kind }) => kind === 'ignored');
}

/** Whether it passed, and then did not when it was run again. */
export function failsRepeat(trial: Trial, trials: readonly Trial[]): boolean {
  if (trial.is_repeat || trial.verdict !== 'passed') return false;
  const repeat = trials.find((other) => isSameSetup(other, { ...trial, is_repeat: true }));
  return repeat !== undefined && !mends(repeat, trials[0] ?? trial);
}

/** An upgrade counts for less than any change, because it leaves nothing to remember. */
function sizeOf({ release, changes }: Trial): number {
  return changes.length + (release ? 0.5 : 0);
}

/** The trials that mend the scenario, smallest first. Those that ignore a change come last. */
export function fixesAmong(trials: readonly Trial[]): Trial[] {
  const [baseline, ...others] = trials;
  if (!baseline) return [];
  const fixes = others
    .filter((trial) => !trial.is_repeat && mends(trial, baseline) && !failsRepeat(trial, trials))
    .sort((a, b) => sizeOf(a) - sizeOf(b));
  return [...fixes.filter((fix) => !ignoresChange(fix)), ...fixes.filter(ignoresChange)];
}

/** The trials that still fail and lose less than the baseline, the least first. */
export function partialFixesAmong([baseline, ...others]: readonly Trial[]): Trial[] {
  if (!baseline) return [];
  return others
    .filter((trial) => trial.verdict === 'failed' && !trial.is_repeat && losesLess(trial, baseline))
    .sort((a, b) => Number(difference(wasteOf(a), wasteOf(b))) || sizeOf(a) - sizeOf(b));
}

export interface HandedOver {
  kind: 'fix' | 'partial' | 'as_it_is';
  trial: Trial;
  /** The same, with an end to the waste that fails nothing. */
  tidied: Trial | undefined;
}

/** What a mend ends with. Null if it has nothing to offer. */
export function handedOver({ conclusion, trials }: Search): HandedOver | null {
  if (conclusion?.code !== 'passes' && conclusion?.code !== 'unmended') return null;
  const isPartial = conclusion.code === 'unmended';
  const index = isPartial ? conclusion.partial : (conclusion.best ?? 0);
  const trial = trials[index ?? -1];
  if (!trial) return null;
  const tidied = trials[conclusion.tidied ?? -1];
  if (isPartial) return { kind: 'partial', trial, tidied };
  return { kind: index === 0 ? 'as_it_is' : 'fix', trial, tidied };
}

export function isMendedByRelease(trials: readonly Trial[]): boolean {
  return fixesAmong(trials).some(({ release }) => release !== null);
}

/** The Python SDK brings a Claude Code that no trial can replace. */
function takesReleases(baseline: Trial): boolean {
  return ['acp', 'sdk', 'cli'].includes(routeOf(baseline));
}

export function isNewerThanBaseline(
  { version, claude_code }: Pick<Release, 'version' | 'claude_code'>,
  baseline: Trial,
): boolean {
  const adapter = valid(baseline.adapter);
  if (adapter) return gt(version, adapter);
  if (!takesReleases(baseline) || !baseline.claude_code || !claude_code) return false;
  return isOlder(baseline.claude_code, claude_code);
}

function releasesNamedBy(trial: Trial | undefined): string[] {
  const remedies =
    trial?.findings.filter(({ fails }) => fails).flatMap(({ changes }) => changes) ?? [];
  return remedies.filter((one) => one.type === 'release').map(({ version }) => version);
}

/** Releases that were asked for or that a finding names, and that did not run. */
export function untriedReleases(search: Search): string[] {
  const { trials } = search;
  const wanted = [...search.releases];
  const [baseline] = trials;
  if (baseline && !isMendedByRelease(trials)) {
    const named = [baseline, handedOver(search)?.trial].flatMap(releasesNamedBy);
    const isCovered = (version: string): boolean =>
      trials.some((trial) => trial.release && isJudged(trial) && gte(trial.release, version));
    wanted.push(...named.filter((version) => !isCovered(version)));
  }
  return unique(wanted).filter(
    (release) => !trials.some((one) => one.release === release && isJudged(one)),
  );
}

/** The search that is worth running next, on the same scenario. */
export interface FollowUp {
  kind: 'bisect' | 'mend';
  releases: string[];
}

/** A bisect for the first release that mends it, or else a mend that downloads newer ones. */
export function followUpOf(search: Search): FollowUp | null {
  const { kind, trials } = search;
  const [baseline] = trials;
  const status = statusOf(search);
  if (kind !== 'mend' || baseline?.verdict !== 'failed') return null;
  if (!takesReleases(baseline) || trials.some(keepsOwnRelease)) return null;
  if (status !== 'passed' && status !== 'failed') return null;

  const mending = new Set(fixesAmong(trials).map(({ release }) => release));
  // A bisect goes by the verdict alone, whatever a release's default model is.
  const good = trials.find(
    ({ release, changes, verdict }) =>
      mending.has(release) && changes.length === 0 && verdict === 'passed',
  )?.release;
  const bad = valid(baseline.adapter);
  const isKnownFirst = good === STABLE_RESUME.adapter && releasesNamedBy(baseline).includes(good);
  if (good && bad && !isKnownFirst && compare(good, bad) > 0)
    return { kind: 'bisect', releases: [good, bad] };
  if (isMendedByRelease(trials)) return null;
  const untried = untriedReleases(search);
  if (untried.length > 0) return { kind: 'mend', releases: untried };
  // A newer release may spare the changes that a fix took. Nothing suggests that it mends the rest.
  return status === 'passed' ? { kind: 'mend', releases: ['latest'] } : null;
}

/** The trial whose misses a result shows: on the first bad release, before a fix, or after a partial one. */
export function failureToExplain(search: Search): Trial | undefined {
  const { conclusion, trials } = search;
  const [baseline] = trials;
  if (search.earlier_notes || !baseline) return undefined;
  if (conclusion?.code === 'narrowed') return trialOn(search, conclusion.first_bad);
  if (conclusion?.code === 'baseline_unjudged' || conclusion?.code === 'passes') return baseline;
  return conclusion?.code === 'unmended' ? (handedOver(search)?.trial ?? baseline) : undefined;
}

/** By adapter version, what a rebuilt transcript lacked: in a trial that mends it, if there is one. */
export function missingLinesByAdapter(trials: Trial[]): Record<string, MissingLine[]> {
  const fixes = fixesAmong(trials);
  const lines: Record<string, MissingLine[]> = {};
  for (const trial of trials) {
    const adapter = trial.adapter ?? '';
    if (trial.missing_lines.length === 0) continue;
    if (fixes.includes(trial) || !lines[adapter]) lines[adapter] = trial.missing_lines;
  }
  return lines;
}
