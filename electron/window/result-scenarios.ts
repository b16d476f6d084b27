// The scenario that made each result, for the actions that run it again.
import type { Context } from '#engine/context/context.ts';
import { learnPutBack } from '#engine/jobs/put-back.ts';
import { gapsIn, scenarioFrom, type Scenario } from '#engine/jobs/spec.ts';
import { InputError } from '#shared/base/input.ts';
import type { Scrubber } from '#shared/base/scrub.ts';
import type { Gap, Spec } from '#shared/trials/spec.ts';

const NO_SPEC =
  'No command is stored with this result, so it cannot be run again. An older ACP Qualify made it, or the run was interrupted.';

/** Each method takes the id of a watch or of a search. */
export class ResultScenarios {
  readonly #home: string;
  readonly #scrubber: Scrubber;
  readonly #specOf: (id: string) => Promise<Spec | undefined>;
  /** These still have what scrubbing takes out of a spec, and so are in memory only. */
  readonly #whole = new Map<string, Scenario>();

  constructor({ home, scrubber }: Context, specOf: (id: string) => Promise<Spec | undefined>) {
    this.#home = home;
    this.#scrubber = scrubber;
    this.#specOf = specOf;
  }

  /** Spares the user from typing a secret again, while this window is open. */
  remember(id: string, scenario: Scenario): void {
    this.#whole.set(id, scenario);
  }

  async gaps(id: string): Promise<Gap[]> {
    return this.#whole.has(id) ? [] : gapsIn(await this.#spec(id), this.#home);
  }

  async fill(id: string, filled: Gap[]): Promise<void> {
    const spec = await this.#spec(id);
    this.remember(id, await scenarioFrom(spec, this.#home, filled));
    learnPutBack(this.#scrubber, gapsIn(spec, this.#home), filled);
  }

  async get(id: string): Promise<Scenario> {
    return this.#whole.get(id) ?? scenarioFrom(await this.#spec(id), this.#home);
  }

  async #spec(id: string): Promise<Spec> {
    const spec = await this.#specOf(id);
    if (!spec) throw new InputError(NO_SPEC);
    return spec;
  }
}
