// Starts or resumes a sweep, a bisect or a mend.
import { isDeepStrictEqual } from 'node:util';
import { unique } from '#shared/base/collections.ts';
import { InputError } from '#shared/base/input.ts';
import { Stop } from '#shared/messages/fault.ts';
import { bisect } from '#shared/trials/bisect.ts';
import { mend } from '#shared/trials/mend.ts';
import { isResumable, type Search, type SearchKind } from '#shared/trials/search.ts';
import type { Spec } from '#shared/trials/spec.ts';
import { sweep } from '#shared/trials/sweep.ts';
import { randomId } from '../base/digest.ts';
import type { Context } from '../context/context.ts';
import type { JobControl } from '../context/control.ts';
import { catalogue, holdRelease, installedReleases, resolveVersion } from '../releases/installs.ts';
import { specOf, type Scenario } from './spec.ts';
import { TrialRunner, type Strategy } from './trial-runner.ts';

export interface SearchInput {
  search: SearchKind;
  /** As the user wrote them, so "latest" can be one. */
  releases: string[];
  scenario: Scenario;
  /** A stopped search to go on with: this one, or the latest that had the same input. */
  resume?: { id: string } | 'latest';
}

/** Refuses what can be found wrong before the first trial. */
type Plan = (context: Context, releases: string[], control: JobControl) => Promise<Strategy>;

const planSweep: Plan = async (_, releases) => {
  if (releases.length === 0) throw new InputError('Name at least one release.');
  return (runner) => sweep(runner, unique(releases));
};

const planBisect: Plan = async (context, [good, bad, ...others], { signal }) => {
  if (!good || !bad || good === bad || others.length > 0)
    throw new InputError('Name two releases: one that passes, then one that fails.');
  const { releases, problem } = await catalogue(context, signal);
  const known = releases.map(({ version }) => version);
  const unknown = [good, bad].find((version) => !known.includes(version));
  if (unknown && problem)
    throw new Stop(
      'npm_failed',
      `${unknown} is not installed, and the npm registry did not return a list of releases`,
    );
  if (unknown) throw new InputError(`There is no release ${unknown}.`);
  return (runner) => bisect(runner, { good, bad, known, is_list_partial: problem !== null });
};

const planMend: Plan = async (context, asked, control) => {
  for (const version of asked) (await holdRelease(context, version, control)).letGo();
  const installed = await installedReleases(context);
  return (runner) => mend(runner, { asked, installed });
};

const PLANS = { sweep: planSweep, bisect: planBisect, mend: planMend };

function checkedScenario({ search, scenario }: SearchInput): Scenario {
  if (scenario.kind === 'watch' && !scenario.client)
    throw new InputError(
      'Give the command that runs your client. A search runs it several times, which is not possible with an editor.',
    );
  if (search !== 'mend') return { ...scenario, adapter: undefined };
  if (scenario.kind !== 'watch')
    throw new InputError('ACP Qualify can only find a fix for a watched client.');
  return scenario;
}

function stoppedSearch({ store }: Context, input: SearchInput, spec: Spec): Search | undefined {
  if (input.resume === undefined) return undefined;
  if (input.resume === 'latest') {
    const latest = store.searches
      .withSpec(spec)
      .find((one) => one.kind === input.search && isDeepStrictEqual(one.releases, input.releases));
    return latest && isResumable(latest) ? latest : undefined;
  }
  const search = store.searches.get(input.resume.id);
  if (!isResumable(search)) throw new InputError('That search has already been resumed.');
  return search;
}

function newSearch({ search: kind, releases }: SearchInput): Search {
  const started_at = new Date().toISOString();
  return {
    id: randomId(),
    kind,
    releases,
    trials: [],
    conclusion: null,
    started_at,
    ended_at: null,
  };
}

export async function runSearch(
  context: Context,
  given: SearchInput,
  control: JobControl,
): Promise<Search> {
  const { searches, resources } = context.store;
  const scenario = checkedScenario(given);
  const releases = await Promise.all(
    given.releases.map((text) => resolveVersion(context, text, control.signal)),
  );
  const input = { ...given, releases };
  const strategy = await PLANS[input.search](context, releases, control);

  const spec = specOf(context, scenario);
  const stopped = stoppedSearch(context, input, spec);
  if (input.resume && !stopped)
    control.onProgress?.({
      warning: 'There is no stopped search with this command, so a new search is starting.',
    });
  const search = stopped ?? newSearch(input);

  // If this console is killed, the next one finds the note of this work and marks the search as stopped.
  return resources.during(search.id, async () => {
    if (!stopped) searches.add(search, spec);
    const runner = new TrialRunner(context, search, scenario, control);
    try {
      return await runner.follow(strategy);
    } catch (error) {
      // Input that the first trial refuses leaves nothing to go on with.
      if (!stopped && runner.trials.length === 0) searches.delete(search.id);
      throw error;
    }
  });
}
