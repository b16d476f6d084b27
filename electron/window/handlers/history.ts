import { join } from 'node:path';
import { annotate, deleteRun } from '#engine/history.ts';
import { inspectRequests, inspectRun } from '#engine/inspect.ts';
import { configFolder } from '#engine/runtime/environment.ts';
import { importFiles } from '#engine/sources/import/import.ts';
import type { RunQuery } from '#engine/store/runs.ts';
import { unique } from '#shared/collections.ts';
import type { Handlers } from '#shared/ipc.ts';
import { compareReports, comparisonTable, differencesInKind } from '#shared/report/compare.ts';
import type { RunSummary } from '#shared/report/summary.ts';
import { askPathsToOpen } from '../dialogs.ts';
import type { WindowEngine } from '../window-engine.ts';

const OFFERED_RUNS = 200;

type Names =
  | 'lastRun'
  | 'listRuns'
  | 'listBaselines'
  | 'openRun'
  | 'inspectRun'
  | 'inspectRequest'
  | 'importFiles'
  | 'annotateRun'
  | 'deleteRun'
  | 'compareRuns';

export function historyHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { store } = engine.context;

  function listRuns(query: RunQuery): RunSummary[] {
    // A command line that shares the store can have been killed at any time.
    store.recover();
    return store.runs.list(query);
  }

  return {
    lastRun: () => listRuns({ limit: 1 })[0] ?? null,
    listRuns,
    listBaselines({ run, filter }) {
      const report = engine.reportOf(run);
      const others = store.runs.list({ filter }).filter(({ id }) => id !== run);
      const likeliest = others
        .filter(
          ({ verdict, kind, mode }) =>
            verdict === 'passed' && kind === report.kind && mode === report.mode,
        )
        .slice(0, OFFERED_RUNS)
        .find(({ id }) => differencesInKind(engine.reportOf(id), report).length === 0);
      return unique([likeliest ?? [], others.slice(0, OFFERED_RUNS)].flat());
    },
    openRun: (id) => engine.reportOf(id),
    inspectRun: (id) => inspectRun(engine.context, id),
    inspectRequest: ({ id, index }) => inspectRequests(engine.context, id, [index])[0] ?? null,
    async importFiles() {
      const dropped = engine.dropped.splice(0);
      const paths =
        dropped.length > 0
          ? dropped
          : await askPathsToOpen(
              engine.window,
              'Choose the files to import',
              join(configFolder(engine.context), 'projects'),
              'multiSelections',
            );
      if (paths.length === 0) return null;
      return (
        await engine.performAlone((context, signal) => importFiles(context, { paths }, signal))
      ).id;
    },
    annotateRun: ({ id, note }) =>
      engine.perform((context) => annotate(context, id, note, engine.adapter)),
    deleteRun: (id) => deleteRun(engine.context, id),
    compareRuns({ baseline, run }) {
      const comparison = compareReports(engine.reportOf(baseline), engine.reportOf(run));
      return { ...comparison, table: comparisonTable(comparison) };
    },
  };
}
