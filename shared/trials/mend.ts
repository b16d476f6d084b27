// Finds a change with which a scenario passes. One run shows every cause, so all remedies are tried at once.
import { rcompare } from 'semver';
import { unique } from '../base/collections.ts';
import type { Release } from '../releases/release.ts';
import { difference } from '../trace/tokens.ts';
import {
  fixesAmong,
  isMendedByRelease,
  isNewerThanBaseline,
  losesLess,
  mends,
  partialFixesAmong,
} from './fixes.ts';
import { ClientFault, type Conclusion, type Runner } from './search.ts';
import {
  isJudged,
  onRelease,
  type Trial,
  type TrialChange,
  type TrialFinding,
  type TrialSetup,
} from './trial.ts';

export interface MendReleases {
  /** Each of these is tried. */
  asked: string[];
  /** Those that are newer are tried until one mends the scenario. */
  installed: Pick<Release, 'version' | 'claude_code'>[];
}

const AS_IT_IS: TrialSetup = { release: null, changes: [] };

function failingIn({ findings }: Trial): TrialFinding[] {
  return findings.filter(({ fails }) => fails);
}

function nameOf(change: TrialChange): string {
  return 'name' in change ? change.name : change.type;
}

/** Adds a way to mend each finding that is not applied yet. Null if there is none. */
function withRemedies({ release, changes }: Trial, findings: TrialFinding[]): TrialSetup | null {
  const applied = new Set(changes.map(nameOf));
  const choices = findings.map((finding) =>
    finding.changes
      .filter((change) => change.type !== 'release')
      .filter((change) => !applied.has(nameOf(change))),
  );
  const added = new Map<string, TrialChange>();
  // A finding with only one remedy goes first, as that one may also serve a finding with two.
  for (const remedies of choices.sort((a, b) => a.length - b.length)) {
    const [remedy] = remedies;
    if (remedy && !remedies.some((one) => added.has(nameOf(one))))
      added.set(nameOf(remedy), remedy);
  }
  return added.size > 0 ? { release, changes: [...changes, ...added.values()] } : null;
}

function causesOf(trial: Trial): string {
  return unique(failingIn(trial).map((finding) => JSON.stringify(finding)))
    .sort()
    .join();
}

function unrepeated(first: Trial, second: Trial): Conclusion | null {
  const code = 'unrepeated';
  if (first.verdict !== second.verdict) return { code, difference: 'verdict' };
  if (first.judged_requests !== second.judged_requests)
    return { code, difference: 'judged_requests' };
  if (causesOf(first) !== causesOf(second)) return { code, difference: 'causes' };
  return null;
}

/** A client that cannot take another release can still repeat what was found without one. */
function keepFindings(error: unknown): null {
  if (error instanceof ClientFault) return null;
  throw error;
}

/** `ahead` is how many trials are expected after this one. */
function run(runner: Runner, setup: TrialSetup, ahead: number): Promise<Trial> {
  const number = runner.trials.length + 1;
  return runner.run(setup, { note: `trial ${number} of ${number + ahead}` });
}

/** A remedy can change the prompt so that another miss appears, which then takes a further trial. */
async function applyRemedies(
  runner: Runner,
  baseline: Trial,
  start: Trial,
  ahead: number,
): Promise<void> {
  let trial = start;
  while (!mends(trial, baseline)) {
    const setup = withRemedies(trial, failingIn(trial));
    if (!setup) return;
    trial = await run(runner, setup, ahead);
  }
}

async function tryReleases(
  runner: Runner,
  baseline: Trial,
  asked: string[],
  newer: string[],
): Promise<void> {
  const releases = unique([...asked, ...newer]);
  for (const [index, release] of releases.entries()) {
    if (!asked.includes(release) && isMendedByRelease(runner.trials)) return;
    const ahead = Math.max(0, asked.length - index - 1) + 1;
    const trial = await run(runner, onRelease(release), ahead);
    if (fixesAmong(runner.trials).length === 0) await applyRemedies(runner, baseline, trial, ahead);
  }
}

/** Runs a trial again, with the remedies for the waste that fails nothing. Null if it has none. */
async function tidy(runner: Runner, trial: Trial): Promise<Trial | null> {
  const setup = withRemedies(
    trial,
    trial.findings.filter(({ fails }) => !fails),
  );
  return setup && run(runner, setup, 0);
}

function indexIfTidier(runner: Runner, trial: Trial, tidied: Trial): number | null {
  const saved = difference(trial.background_tokens, tidied.background_tokens);
  return Number(saved) > 0 ? runner.trials.indexOf(tidied) : null;
}

/** The first of the candidates whose result holds a second time. One run serves to tidy it as well. */
async function confirm(
  runner: Runner,
  candidates: Trial[],
  holds: (trial: Trial) => boolean,
): Promise<{ index: number; tidied: number | null } | null> {
  for (const candidate of candidates) {
    const { release, changes } = candidate;
    const index = runner.trials.indexOf(candidate);
    const tidied = await tidy(runner, candidate);
    if (tidied && holds(tidied)) return { index, tidied: indexIfTidier(runner, candidate, tidied) };
    if (holds(await run(runner, { release, changes, is_repeat: true }, 0)))
      return { index, tidied: null };
  }
  return null;
}

async function conclude(runner: Runner, baseline: Trial): Promise<Conclusion> {
  const fix = await confirm(runner, fixesAmong(runner.trials), (trial) => mends(trial, baseline));
  if (fix) return { code: 'passes', best: fix.index, tidied: fix.tidied };
  const least = partialFixesAmong(runner.trials).slice(0, 1);
  const partial = await confirm(runner, least, (trial) => losesLess(trial, baseline));
  return { code: 'unmended', partial: partial?.index ?? null, tidied: partial?.tidied ?? null };
}

export async function mend(
  runner: Runner,
  { asked, installed }: MendReleases,
): Promise<Conclusion> {
  const baseline = await run(runner, AS_IT_IS, 3 + asked.length);
  if (!isJudged(baseline)) return { code: 'baseline_unjudged' };
  if (baseline.verdict === 'passed') {
    const tidied = await tidy(runner, baseline).catch(keepFindings);
    const index =
      tidied && mends(tidied, baseline) ? indexIfTidier(runner, baseline, tidied) : null;
    return { code: 'passes', best: null, tidied: index };
  }

  const newer = installed
    .filter((release) => isNewerThanBaseline(release, baseline))
    .map(({ version }) => version)
    .sort(rcompare);
  const releaseTrials = asked.length || Math.min(1, newer.length);
  const hasRemedies = withRemedies(baseline, failingIn(baseline)) !== null;
  if (!hasRemedies && releaseTrials === 0) return { code: 'unmended', partial: null, tidied: null };

  // Otherwise any change could seem to mend a scenario that only fails the first time.
  const ahead = releaseTrials + (hasRemedies ? 2 : 1);
  const obstacle = unrepeated(baseline, await run(runner, { ...AS_IT_IS, is_repeat: true }, ahead));
  if (obstacle) return obstacle;

  await applyRemedies(runner, baseline, baseline, releaseTrials + 1)
    .then(() => tryReleases(runner, baseline, asked, newer))
    .catch(keepFindings);
  return conclude(runner, baseline);
}
