// Finds the smallest change with which a scenario passes, by trying the remedies of its findings.
import { rcompare } from 'semver';
import { unique } from '../base/collections.ts';
import { difference } from '../trace/tokens.ts';
import { fixesAmong, isMendedByRelease, isNewerThanBaseline, mends } from './fixes.ts';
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
  installed: string[];
}

const AS_IT_IS: TrialSetup = { release: null, changes: [] };

function failingIn({ findings }: Trial): TrialFinding[] {
  return findings.filter(({ fails }) => fails);
}

function nameOf(change: TrialChange): string {
  return 'name' in change ? change.name : change.type;
}

/** Adds, for each finding, the first way to mend it that is not applied yet. Null if there is none. */
function withRemedies({ release, changes }: Trial, findings: TrialFinding[]): TrialSetup | null {
  const applied = new Set(changes.map(nameOf));
  const added = new Map<string, TrialChange>();
  for (const finding of findings) {
    const remedy = finding.changes
      .filter((change) => change.type !== 'release')
      .find((change) => !applied.has(nameOf(change)));
    if (remedy) added.set(nameOf(remedy), remedy);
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

/** One remedy often uncovers the next miss. What passes in the end loses each change that it can. */
async function combineRemedies(runner: Runner, baseline: Trial, start: Trial): Promise<void> {
  let trial = start;
  while (!mends(trial, baseline)) {
    const setup = withRemedies(trial, failingIn(trial));
    if (!setup) return;
    trial = await runner.run(setup);
  }
  let kept = trial.changes;
  for (const change of trial.changes) {
    const changes = kept.filter((one) => one !== change);
    if (mends(await runner.run({ release: trial.release, changes }), baseline)) kept = changes;
  }
}

/** A release with another default model gets a second trial, with the baseline's. */
async function tryRelease(runner: Runner, baseline: Trial, release: string): Promise<Trial> {
  const trial = await runner.run(onRelease(release));
  const [model, ...others] = baseline.models;
  if (!model || others.length > 0) return trial;
  if (trial.models.length === 0 || trial.models.includes(model)) return trial;
  const change = { type: 'variable', name: 'ANTHROPIC_MODEL', value: model } as const;
  return runner.run({ release, changes: [change] });
}

async function tryReleases(runner: Runner, baseline: Trial, releases: MendReleases): Promise<void> {
  const { asked, installed } = releases;
  const newer = installed.filter((one) => isNewerThanBaseline(one, baseline)).sort(rcompare);
  for (const release of unique([...asked, ...newer])) {
    if (!asked.includes(release) && isMendedByRelease(runner.trials)) return;
    const trial = await tryRelease(runner, baseline, release);
    if (fixesAmong(runner.trials).length === 0) await combineRemedies(runner, baseline, trial);
  }
}

/** Tries to end the waste that fails nothing, and gives the index of the trial that did. */
async function tidy(runner: Runner, baseline: Trial, passing: Trial): Promise<number | null> {
  const setup = withRemedies(passing, passing.findings);
  if (!setup) return null;
  const trial = await runner.run(setup);
  const saved = difference(passing.background_tokens, trial.background_tokens);
  return mends(trial, baseline) && Number(saved) > 0 ? runner.trials.indexOf(trial) : null;
}

/** The client ran well as it is, so what was found before a fault of its own still holds. */
function keepFindings(error: unknown): null {
  if (error instanceof ClientFault) return null;
  throw error;
}

export async function mend(runner: Runner, releases: MendReleases): Promise<Conclusion> {
  const baseline = await runner.run(AS_IT_IS, { note: 'as it is' });
  if (!isJudged(baseline)) return { code: 'baseline_unjudged' };
  if (baseline.verdict === 'passed') {
    const tidied = await tidy(runner, baseline, baseline).catch(keepFindings);
    return { code: 'passes', best: null, tidied };
  }

  // Otherwise any change could seem to mend a scenario that only fails the first time.
  const again = await runner.run({ ...AS_IT_IS, is_repeat: true }, { note: 'as it is, again' });
  const obstacle = unrepeated(baseline, again);
  if (obstacle) return obstacle;

  await combineRemedies(runner, baseline, baseline)
    .then(() => tryReleases(runner, baseline, releases))
    .catch(keepFindings);
  const [best] = fixesAmong(runner.trials);
  if (!best) return { code: 'unmended' };
  const tidied = await tidy(runner, baseline, best).catch(keepFindings);
  return { code: 'passes', best: runner.trials.indexOf(best), tidied };
}
