// Runs a scenario on one release after another.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { Stop } from '#shared/messages/fault.ts';
import { messageOf, tryJson } from '#shared/base/input.ts';
import {
  releaseResultOf,
  uninstalledResult,
  type ReleaseResult,
  type Survey,
} from '#shared/trials/survey.ts';
import { stopOf, type Context } from '../context/context.ts';
import { remove } from '../platform/remove.ts';
import { digest } from '../base/digest.ts';
import { holdRelease, type HeldRelease } from '../releases/installs.ts';
import { storing } from '../store/database.ts';
import type { JobControl } from '../context/control.ts';
import { rehearse, type Scenario } from './scenario.ts';

export interface SurveyInput {
  search: 'sweep' | 'bisect';
  versions: string[];
  scenario: Scenario;
  /** Takes up the runs of the same survey, which was stopped. */
  resume?: boolean;
}

export class SurveyRunner {
  readonly survey: Survey = { steps: [], cancelled: false };
  readonly #context: Context;
  readonly #scenario: Scenario;
  readonly #control: JobControl;
  /** Names the runs of a survey that has not ended, so that the same one can go on from there. */
  readonly #journal: string;
  #runs: Record<string, string>;
  readonly #isResuming: boolean;
  readonly #held = new Map<string, Promise<HeldRelease>>();
  readonly #rechecked = new Set<string>();
  /** It stays in view while the next release is installed. */
  #rehearsing = '';
  readonly #over = new AbortController();

  constructor(
    context: Context,
    { search, versions, scenario, resume = false }: SurveyInput,
    control: JobControl,
  ) {
    this.#isResuming = resume;
    this.#context = context;
    this.#scenario = scenario;
    this.#control = control;
    this.#journal = join(
      context.store.database.folder,
      'unfinished',
      digest([search, versions, scenario]),
    );
    const text = storing(() => {
      mkdirSync(dirname(this.#journal), { recursive: true });
      return readFileSync(this.#journal, { encoding: 'utf8', flag: 'a+' });
    });
    this.#runs = (resume && tryJson(z.record(z.string(), z.string()), text)) || {};
  }

  tell(activity: string): void {
    this.#control.onProgress?.({ survey: this.survey, activity });
  }

  /** `next` is installed while this one runs. */
  async take(version: string, next: string | undefined, note: string): Promise<ReleaseResult> {
    const earlier = this.#earlier(version);
    const step = earlier
      ? {
          ...releaseResultOf(version, this.#context.store.runs.report(earlier)),
          is_reused: !this.#rechecked.has(earlier),
        }
      : await this.#run(version, next, note);
    this.survey.steps.push(step);
    if (earlier) this.tell(`Taking up run ${earlier} of ${version}`);
    if (step.run && (step.verdict === 'passed' || step.verdict === 'failed')) {
      this.#runs[version] = step.run;
      storing(() => writeFileSync(this.#journal, JSON.stringify(this.#runs)));
    }
    if (this.#control.signal.aborted) throw stopOf(this.#control.signal);
    // Every other release would end the same way, and the client may be spending meanwhile.
    if (step.ends_survey) throw new Stop(step.ends_survey);
    return step;
  }

  /** A cancel is no error: the survey then holds what was done. */
  async during(work: () => Promise<void>): Promise<Survey> {
    try {
      if (this.#isResuming) await this.#recheck();
      await work();
      remove(this.#journal);
    } catch (error) {
      const last = this.survey.steps.at(-1);
      if (this.#control.signal.aborted) this.survey.cancelled = true;
      else if (last?.ends_survey)
        this.survey.conclusion = `Stopped at ${last.version}: ${last.reason}`;
      else throw error;
    } finally {
      this.#over.abort();
      await Promise.allSettled([...this.#held.values()].map(async (held) => (await held).letGo()));
    }
    return this.survey;
  }

  /** The scenario's files may have changed since, so the latest pass and the latest failure run again. */
  async #recheck(): Promise<void> {
    const earlier = Object.keys(this.#runs).flatMap((version) => {
      const id = this.#earlier(version);
      return id ? { version, verdict: this.#context.store.runs.report(id).verdict } : [];
    });
    const fresh: Record<string, string> = {};
    for (const wanted of ['passed', 'failed']) {
      const { version } = earlier.findLast(({ verdict }) => verdict === wanted) ?? {};
      if (!version) continue;
      const { run, verdict } = await this.#run(version, undefined, `it had ${wanted}`);
      if (this.#control.signal.aborted) throw stopOf(this.#control.signal);
      if (run) this.#rechecked.add((fresh[version] = run));
      if (verdict === wanted) continue;
      this.#runs = fresh;
      return this.#control.onProgress?.({
        warning: `${version} no longer gives what it gave, so no earlier run is used.`,
      });
    }
    Object.assign(this.#runs, fresh);
  }

  #earlier(version: string): string | undefined {
    const id = this.#runs[version];
    return id && this.#context.store.runs.find(id)?.id;
  }

  #hold(version: string): Promise<HeldRelease> {
    const signal = AbortSignal.any([this.#control.signal, this.#over.signal]);
    const held =
      this.#held.get(version) ??
      holdRelease(this.#context, version, {
        signal,
        onProgress: ({ activity = '' }) =>
          this.tell([this.#rehearsing, activity].filter(Boolean).join('. ')),
      });
    this.#held.set(version, held);
    return held;
  }

  async #run(version: string, next: string | undefined, note: string): Promise<ReleaseResult> {
    let held: HeldRelease;
    this.#rehearsing = '';
    try {
      held = await this.#hold(version);
    } catch (error) {
      if (!(error instanceof Stop) || this.#control.signal.aborted) throw error;
      return uninstalledResult(version, messageOf(error));
    }
    // Its failure is told when its turn comes.
    if (next && !this.#earlier(next)) this.#hold(next).catch(() => {});
    this.tell((this.#rehearsing = `Rehearsing ${version} (${note})`));
    this.#held.delete(version);
    return releaseResultOf(
      version,
      await rehearse(this.#context, this.#scenario, held.adapter, this.#control).finally(
        held.letGo,
      ),
    );
  }
}
