import { join } from 'node:path';
import { configFolder } from '#engine/runtime/environment.ts';
import type { Handlers } from '#shared/fronts/ipc.ts';
import { compareReports } from '#shared/comparison/compare.ts';
import { askPathsToOpen } from '../dialogs.ts';
import type { WindowEngine } from '../window-engine.ts';

type Names =
  | 'listHistory'
  | 'listBaselines'
  | 'openRun'
  | 'aboutRun'
  | 'inspectRun'
  | 'inspectRequest'
  | 'importFiles'
  | 'annotateRun'
  | 'deleteRun'
  | 'compareRuns';

export function historyHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { queries, window } = engine;

  async function pathsToImport(): Promise<string[]> {
    if (engine.dropped.length > 0) return engine.dropped.splice(0);
    const projects = await engine.perform(async (context) =>
      join(configFolder(context), 'projects'),
    );
    return askPathsToOpen(window, 'Choose the files to import', projects, 'multiSelections');
  }

  return {
    listHistory: (query) => queries.listHistory(query),
    listBaselines: async ({ run, filter }) =>
      queries.listBaselines(await engine.reportOf(run), filter),
    openRun: (id) => engine.reportOf(id),
    aboutRun: (id) => queries.aboutRun(engine.unstored(id) ?? id),
    inspectRun: (id) => queries.inspectRun(id),
    inspectRequest: ({ id, index }) => queries.inspectRequest(id, index),
    async importFiles() {
      const paths = await pathsToImport();
      if (paths.length === 0) return null;
      return engine.startInThread('import', (env) => queries.importFiles(paths, env));
    },
    annotateRun: ({ id, note }) =>
      engine.perform(({ env }) => queries.annotate(id, note, { env, adapter: engine.adapter })),
    deleteRun: (id) => queries.deleteRun(id),
    async compareRuns({ baseline, run }) {
      return compareReports(await engine.reportOf(baseline), await engine.reportOf(run));
    },
  };
}
