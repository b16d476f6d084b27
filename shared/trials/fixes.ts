// Which of a mend's trials count as a fix. The first trial is the baseline: the scenario as it is.
import { compare, gt, valid } from 'semver';
import { unique } from '../base/collections.ts';
import type { MissingLine } from './missing-lines.ts';
import { statusOf, trialOn, type Search } from './search.ts';
import { isJudged, type Trial } from './trial.ts';

export type Objection = 'unjudged' | 'other_model' | 'caching_off' | 'fewer_requests' | 'earlier';

function uncachedFindings({ findings }: Trial): number {
  return findings.filter(({ cause }) => cause === 'caching_off').length;
}

/** Why a trial mends nothing, whatever its verdict. */
export function objectionTo(trial: Trial, baseline: Trial): Objection | null {
  if (trial.earlier_objection) return 'earlier';
  if (!isJudged(trial)) return 'unjudged';
  if (trial.models.join() !== baseline.models.join()) return 'other_model';
  if (uncachedFindings(trial) > uncachedFindings(baseline)) return 'caching_off';
  if (Number(trial.judged_requests) < Number(baseline.judged_requests)) return 'fewer_requests';
  return null;
}

export function mends(trial: Trial, baseline: Trial): boolean {
  return trial.verdict === 'passed' && objectionTo(trial, baseline) === null;
}

/** A release counts for less than a change, because it leaves nothing to remember. */
function sizeOf({ release, changes }: Trial): number {
  return changes.length + (release ? 0.5 : 0);
}

/** The trials that mend the scenario, smallest first. */
export function fixesAmong([baseline, ...others]: readonly Trial[]): Trial[] {
  if (!baseline) return [];
  return others.filter((trial) => mends(trial, baseline)).sort((a, b) => sizeOf(a) - sizeOf(b));
}

export function isMendedByRelease(trials: readonly Trial[]): boolean {
  return fixesAmong(trials).some(({ release }) => release !== null);
}

export function isNewerThanBaseline(release: string, { adapter }: Trial): boolean {
  const current = valid(adapter);
  return current !== null && gt(release, current);
}

/** Releases that were asked for or that a finding names, and that did not run. */
export function untriedReleases(search: Search): string[] {
  const wanted = [...search.releases];
  const [baseline] = search.trials;
  if (baseline && !isMendedByRelease(search.trials)) {
    const remedies = baseline.findings.filter(({ fails }) => fails).flatMap((one) => one.changes);
    const named = remedies.filter((one) => one.type === 'release').map(({ version }) => version);
    wanted.push(...named.filter((release) => isNewerThanBaseline(release, baseline)));
  }
  return unique(wanted).filter((release) => !trialOn(search, release));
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
  if (kind !== 'mend' || baseline?.verdict !== 'failed' || !baseline.adapter) return null;
  if (status !== 'passed' && status !== 'failed') return null;

  const mending = new Set(fixesAmong(trials).map(({ release }) => release));
  // A bisect goes by the verdict alone, whatever a release's default model is.
  const good = trials.find(
    ({ release, changes, verdict }) =>
      mending.has(release) && changes.length === 0 && verdict === 'passed',
  )?.release;
  const bad = valid(baseline.adapter);
  if (good && bad && compare(good, bad) > 0) return { kind: 'bisect', releases: [good, bad] };
  return { kind: 'mend', releases: [...untriedReleases(search), 'latest'] };
}

/** The trial whose misses a result shows: on the first bad release, or with every remedy applied. */
export function failureToExplain(search: Search): Trial | undefined {
  const { conclusion, trials } = search;
  const [baseline] = trials;
  if (search.earlier_notes || !baseline) return undefined;
  if (conclusion?.code === 'narrowed') return trialOn(search, conclusion.first_bad);
  if (conclusion?.code !== 'unmended') return undefined;
  return trials.findLast((trial) => !trial.release && !objectionTo(trial, baseline));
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
