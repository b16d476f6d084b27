// Finds the smallest change with which a scenario passes, by rehearsing the remedies of its findings.
import { gt, rcompare, valid } from 'semver';
import { describePlace } from '#shared/cache/block-diff.ts';
import type { Finding } from '#shared/cache/findings.ts';
import { unique } from '#shared/base/collections.ts';
import { InputError } from '#shared/base/input.ts';
import { describeSetup } from '#shared/trials/describe-mend.ts';
import {
  assignmentsIn,
  keyOf,
  measure,
  mends,
  modelsIn,
  nextChanges,
  objectionTo,
  smallest,
  unrepeated,
  type Mend,
  type Trial,
  type TrialSetup,
} from '#shared/trials/mend.ts';
import { describeFinding } from '#shared/report/describe-findings.ts';
import { outcome } from '#shared/report/describe.ts';
import type { Report } from '#shared/report/schema.ts';
import { difference } from '#shared/trace/tokens.ts';
import { stopOf, type Context } from '../context/context.ts';
import { inspectRequests } from '../history/inspect.ts';
import { holdRelease, installedReleases, resolveVersion } from '../releases/installs.ts';
import type { JobControl } from '../context/control.ts';
import { runTrial, type TrialRun, type WatchScenario } from './trial.ts';

export interface MendInput {
  scenario: WatchScenario;
  /** To try besides the installed ones. These are downloaded if need be. */
  releases: string[];
}

interface Tried {
  trial: Trial;
  report: Report;
}

const AS_IT_IS: TrialSetup = { release: null, changes: [] };

function failingIn({ findings }: Report): Finding[] {
  return findings.filter(({ fails }) => fails);
}

class Search {
  readonly mend: Mend;
  readonly #context: Context;
  readonly #scenario: WatchScenario;
  readonly #control: JobControl;
  readonly #baseline: Tried;
  readonly #tried = new Map<string, Tried>();

  constructor(context: Context, scenario: WatchScenario, control: JobControl, baseline: TrialRun) {
    const { report } = baseline;
    this.#context = context;
    this.#scenario = scenario;
    this.#control = control;
    this.mend = {
      baseline: report.id,
      before: measure(report),
      client: report.client.name,
      control: null,
      trials: [],
      best: null,
      tidied: null,
      obstacle: null,
      untested: [],
      missing_lines: {},
      untried_releases: [],
      not_tried: report.not_tried,
      cancelled: false,
    };
    this.#baseline = this.#note(AS_IT_IS, baseline, report);
  }

  async run(asked: string[]): Promise<void> {
    const { mend } = this;
    const { report } = this.#baseline;
    mend.untried_releases = asked;
    if (report.verdict === 'passed') return this.#tidy(this.#baseline);
    if (report.verdict !== 'failed') return void (mend.obstacle = outcome(report));

    // Otherwise any change could seem to mend a scenario that only fails the first time.
    const again = (await this.#rehearse(AS_IT_IS)).report;
    mend.control = measure(again);
    mend.obstacle = unrepeated(report, again);
    if (mend.obstacle) return;

    await this.#combineRemedies(this.#baseline);
    await this.#tryReleases(asked);
    const best = smallest(mend.trials);
    if (!best) return void (mend.untested = this.#untested());
    mend.best = mend.trials.indexOf(best);
    await this.#tidy(await this.#try(best));
  }

  /** One remedy often uncovers the next miss. What passes then loses each change that it can. */
  async #combineRemedies(start: Tried): Promise<void> {
    let { trial, report } = start;
    const { release } = trial;
    while (!mends(trial)) {
      const next = nextChanges(failingIn(report), trial.changes);
      if (next.length === 0) return;
      ({ trial, report } = await this.#try({ release, changes: [...trial.changes, ...next] }));
    }
    let kept = trial.changes;
    for (const change of trial.changes) {
      const changes = kept.filter((one) => one !== change);
      if (mends((await this.#try({ release, changes })).trial)) kept = changes;
    }
  }

  /** All that were asked for, and newer installed ones until one mends it. */
  async #tryReleases(asked: string[]): Promise<void> {
    const { mend } = this;
    const { report } = this.#baseline;
    const current = valid(report.runtime.adapter);
    const installed = (await installedReleases(this.#context)).map(({ version }) => version);
    const newer = installed.filter((one) => current && gt(one, current)).sort(rcompare);
    const isMendedByRelease = (): boolean => mend.trials.some((one) => one.release && mends(one));
    for (const release of unique([...asked, ...newer])) {
      if (!asked.includes(release) && isMendedByRelease()) break;
      const tried = await this.#tryRelease(release);
      if (!smallest(mend.trials)) await this.#combineRemedies(tried);
    }
    const named = failingIn(report).flatMap(({ changes }) =>
      changes.flatMap((one) => (one.type === 'release' ? one.version : [])),
    );
    mend.untried_releases = unique(isMendedByRelease() ? [] : named).filter(
      (one) => ![...asked, ...installed].includes(one) && current && gt(one, current),
    );
  }

  /** A release with another default model gets a second trial, with the baseline's. */
  async #tryRelease(release: string): Promise<Tried> {
    const tried = await this.#try({ release, changes: [] });
    const [model, ...others] = modelsIn(this.#baseline.report);
    const answered = modelsIn(tried.report);
    if (!model || others.length > 0 || answered.length === 0 || answered.includes(model))
      return tried;
    return this.#try({
      release,
      changes: [{ type: 'variable', name: 'ANTHROPIC_MODEL', value: model }],
    });
  }

  async #tidy({ trial, report }: Tried): Promise<void> {
    const next = nextChanges(report.findings, trial.changes);
    if (next.length === 0) return;
    const tidied = (
      await this.#try({ release: trial.release, changes: [...trial.changes, ...next] })
    ).trial;
    if (mends(tidied) && Number(difference(trial.unasked_tokens, tidied.unasked_tokens)) > 0)
      this.mend.tidied = this.mend.trials.indexOf(tidied);
  }

  /** What is left after all remedies, on the adapter that the client uses. */
  #untested(): string[] {
    const { report } =
      [...this.#tried.values()].findLast(({ trial }) => !trial.release && !trial.objection) ??
      this.#baseline;
    const failing = failingIn(report);
    const diffs = inspectRequests(
      this.#context,
      report.id,
      failing.map(({ requests: [first = 0] }) => first - 1),
    );
    return failing.map((finding, index) => {
      const diff = diffs[index];
      return `${describeFinding(finding)}${diff ? ` ${describePlace(diff)}` : ''}`;
    });
  }

  async #try({ release, changes }: TrialSetup): Promise<Tried> {
    const setup = { release, changes };
    const known = this.#tried.get(keyOf(setup));
    if (known) return known;
    const tried = this.#note(setup, await this.#rehearse(setup), this.#baseline.report);
    this.mend.trials.push(tried.trial);
    return tried;
  }

  #note(setup: TrialSetup, { report, missing }: TrialRun, baseline: Report): Tried {
    const trial = {
      ...setup,
      ...measure(report),
      runtime_env: assignmentsIn(setup.changes),
      objection: objectionTo(report, baseline),
    };
    const version = trial.adapter ?? '';
    if (missing.length > 0 && (mends(trial) || !this.mend.missing_lines[version]))
      this.mend.missing_lines[version] = missing;
    this.#tried.set(keyOf(setup), { trial, report });
    return { trial, report };
  }

  async #rehearse(setup: TrialSetup): Promise<TrialRun> {
    const { signal, onProgress } = this.#control;
    onProgress?.({ mend: this.mend, activity: `Rehearsing with ${describeSetup(setup)}` });
    const run = await runTrial(this.#context, this.#scenario, setup, this.#control);
    if (signal.aborted) throw stopOf(signal);
    return run;
  }
}

/** A cancel is no error: the result then holds the trials so far. */
export async function findFix(
  context: Context,
  { scenario, releases }: MendInput,
  control: JobControl,
): Promise<Mend> {
  const { signal, onProgress } = control;
  if (!scenario.client)
    throw new InputError('A fix is tested by running the client again, so it needs a command.');
  const asked = await Promise.all(releases.map((one) => resolveVersion(context, one, signal)));

  // A release that cannot be had is told before any trial.
  for (const version of asked) (await holdRelease(context, version, control)).letGo();
  onProgress?.({ activity: 'Rehearsing the scenario as it is' });
  const search = new Search(
    context,
    scenario,
    control,
    await runTrial(context, scenario, AS_IT_IS, control),
  );
  await search.run(asked).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  const mend = { ...search.mend, cancelled: signal.aborted };
  context.store.searches.save({ kind: 'mend', mend });
  return mend;
}
