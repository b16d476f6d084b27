// Runs the trials that a search chooses, and stores the search after each.
import { Stop } from '#shared/messages/fault.ts';
import { describeChange, trialName } from '#shared/trials/describe.ts';
import {
  ClientFault,
  type Conclusion,
  type Runner,
  type Search,
  type TrialHints,
} from '#shared/trials/search.ts';
import {
  hasClientFault,
  isJudged,
  isSameSetup,
  keepsOwnRelease,
  measure,
  notInstalled,
  type Trial,
  type TrialSetup,
} from '#shared/trials/trial.ts';
import { faultOf, stopOf, type Context } from '../context/context.ts';
import type { JobControl } from '../context/control.ts';
import { holdRelease, releaseAt, type HeldRelease } from '../releases/installs.ts';
import { rehearse } from './scenario.ts';
import type { Scenario } from './spec.ts';

export type Strategy = (runner: Runner) => Promise<Conclusion>;

function describeRehearsal(
  { release, changes, is_repeat }: TrialSetup,
  note: string | undefined,
): string {
  const words = ['Rehearsing', release ?? 'your client'];
  if (changes.length > 0) words.push('with', changes.map(describeChange).join(' + '));
  if (is_repeat) words.push('again');
  if (note) words.push(`(${note})`);
  return words.join(' ');
}

export class TrialRunner implements Runner {
  readonly #context: Context;
  readonly #scenario: Scenario;
  readonly #control: JobControl;
  #search: Search;
  /** Each stays on disk from the start of its install until its trial is over. */
  readonly #held = new Map<string, Promise<HeldRelease>>();
  readonly #over = new AbortController();
  /** It stays in view while the next release is installed. */
  #rehearsing = '';

  /** `search` is in the store, with the trials that it had if it was stopped. */
  constructor(context: Context, search: Search, scenario: Scenario, control: JobControl) {
    this.#context = context;
    this.#search = search;
    this.#scenario = scenario;
    this.#control = control;
  }

  get trials(): Trial[] {
    return this.#search.trials;
  }

  /** A cancel is no error: the search then has the trials so far, and no conclusion. */
  async follow(strategy: Strategy): Promise<Search> {
    const earlier = this.trials.filter(isJudged).map((trial) => ({ ...trial, is_reused: true }));
    this.#save({ trials: earlier, conclusion: null, ended_at: null });
    let conclusion: Conclusion | null = null;
    try {
      await this.#recheck();
      conclusion = await strategy(this);
    } catch (error) {
      if (error instanceof ClientFault) conclusion = { code: 'client_fault' };
      else if (!this.#control.signal.aborted) throw error;
    } finally {
      this.#over.abort();
      await Promise.allSettled([...this.#held.values()].map(async (held) => (await held).letGo()));
      this.#save({ conclusion, ended_at: new Date().toISOString() });
    }
    return this.#search;
  }

  async run(setup: TrialSetup, hints: TrialHints = {}): Promise<Trial> {
    const known = this.trials.find((trial) => isSameSetup(trial, setup));
    if (known) return known;
    // Every other trial would end the same way, and the client may be spending meanwhile.
    const faulty = this.trials.filter(hasClientFault);
    if (faulty.some((trial) => setup.release || !keepsOwnRelease(trial))) throw new ClientFault();
    const trial = await this.#rehearse(setup, hints);
    this.#save({ trials: [...this.trials, trial] });
    this.#throwIfCancelled();
    if (hasClientFault(trial)) throw new ClientFault();
    return trial;
  }

  /** The scenario's files may have changed since the stop, so the latest pass and failure run again. */
  async #recheck(): Promise<void> {
    for (const verdict of ['passed', 'failed']) {
      const earlier = this.trials.findLast((trial) => trial.verdict === verdict);
      if (!earlier) continue;
      const fresh = await this.#rehearse(earlier, {
        note: `to check that it still ${verdict === 'passed' ? 'passes' : 'fails'}`,
      });
      this.#throwIfCancelled();
      if (hasClientFault(fresh)) {
        this.#save({ trials: [...this.trials, fresh] });
        throw new ClientFault();
      }
      if (fresh.verdict !== verdict) {
        const warning = `The trial “${trialName(earlier)}” now gives a different result, so the earlier trials are not reused.`;
        this.#control.onProgress?.({ warning });
        this.#save({ trials: [] });
        return;
      }
      this.#save({ trials: this.trials.with(this.trials.indexOf(earlier), fresh) });
    }
  }

  async #rehearse(
    { release, changes, is_repeat }: TrialSetup,
    { note, next }: TrialHints,
  ): Promise<Trial> {
    const setup = { release, changes, is_repeat, is_reused: false };
    // The scenario's own adapter can be a release too, which may have been removed since.
    const version = release ?? releaseAt(this.#context, this.#scenario.adapter);
    let held: HeldRelease | undefined;
    this.#rehearsing = '';
    try {
      if (version) held = await this.#hold(version);
    } catch (error) {
      if (!(error instanceof Stop) || this.#control.signal.aborted) throw error;
      const fault = faultOf(error, this.#context.scrubber);
      return { ...setup, ...notInstalled(fault), missing_lines: [] };
    }
    // If that install fails, its own trial will say so.
    if (next && !this.trials.some((trial) => trial.release === next))
      this.#hold(next).catch(() => {});

    this.#rehearsing = describeRehearsal(setup, note);
    this.#control.onProgress?.({ activity: this.#rehearsing });
    const scenario = { ...this.#scenario, adapter: held?.adapter ?? this.#scenario.adapter };
    try {
      const { report, ...seen } = await rehearse(this.#context, scenario, changes, this.#control);
      return { ...setup, ...measure(report), ...seen };
    } finally {
      if (held) this.#letGo(held);
    }
  }

  #hold(version: string): Promise<HeldRelease> {
    const { signal, onProgress } = this.#control;
    const held =
      this.#held.get(version) ??
      holdRelease(this.#context, version, {
        signal: AbortSignal.any([signal, this.#over.signal]),
        onProgress: ({ activity }) =>
          onProgress?.({ activity: [this.#rehearsing, activity].filter(Boolean).join('. ') }),
      });
    this.#held.set(version, held);
    return held;
  }

  #letGo(held: HeldRelease): void {
    this.#held.delete(held.version);
    held.letGo();
  }

  #throwIfCancelled(): void {
    const { signal } = this.#control;
    if (signal.aborted) throw stopOf(signal);
  }

  #save(change: Partial<Search>): void {
    this.#search = { ...this.#search, ...change };
    this.#context.store.searches.update(this.#search);
    this.#control.onProgress?.({ search: this.#search });
  }
}
