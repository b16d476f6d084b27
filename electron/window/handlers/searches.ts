import type { SearchInput } from '#engine/jobs/search.ts';
import type { Handlers } from '#shared/fronts/ipc.ts';
import { confirmScenario, scenarioOf } from '../scenario.ts';
import type { WindowEngine } from '../window-engine.ts';

type Names =
  | 'openSearch'
  | 'deleteSearch'
  | 'startSearch'
  | 'searchFrom'
  | 'resumeSearch'
  | 'listGaps'
  | 'fillGaps';

export function searchHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { queries, scenarios } = engine;

  async function start(input: SearchInput): Promise<void> {
    const { id } = await engine.start({ kind: 'search', ...input });
    scenarios.remember(id, input.scenario);
  }

  /** Runs the scenario of a result, and never that of the form. */
  async function startFrom(result: string, input: Omit<SearchInput, 'scenario'>): Promise<boolean> {
    const scenario = await scenarios.get(result);
    if (!(await confirmScenario(engine, scenario))) return false;
    await start({ ...input, scenario });
    return true;
  }

  return {
    openSearch: (id) => queries.openSearch(id),
    deleteSearch: (id) => queries.deleteSearch(id),
    async startSearch({ shown, ...input }) {
      await engine.files.reread();
      const scenario = await scenarioOf(engine, { ...shown, mode: 'rehearsal' }, engine.adapter);
      if (scenario) await start({ ...input, scenario });
    },
    searchFrom: ({ result, ...input }) => startFrom(result, input),
    async resumeSearch(id) {
      const { kind, releases } = (await queries.openSearch(id)).search;
      return startFrom(id, { search: kind, releases, resume: { id } });
    },
    listGaps: (result) => scenarios.gaps(result),
    fillGaps: ({ result, gaps }) => scenarios.fill(result, gaps),
  };
}
