import { annotate, deleteRun } from '#engine/history.ts';
import { inspectRun } from '#engine/inspect.ts';
import type { Handlers } from '#shared/ipc.ts';
import { compareReports, comparisonTable } from '#shared/report/compare.ts';
import type { Workshop } from '../workshop.ts';

type Names = 'listRuns' | 'openRun' | 'inspectRun' | 'annotateRun' | 'deleteRun' | 'compareRuns';

export function historyHandlers(workshop: Workshop): Pick<Handlers, Names> {
  const { store } = workshop.context;
  return {
    listRuns(query) {
      // A command line that shares the store can have been killed at any time.
      store.recover();
      return store.runs.list(query);
    },
    openRun: (id) => workshop.reportOf(id),
    inspectRun: (id) => inspectRun(workshop.context, id),
    annotateRun: ({ id, note }) =>
      workshop.perform((context) => annotate(context, id, note, workshop.adapter)),
    deleteRun: (id) => deleteRun(workshop.context, id),
    compareRuns({ baseline, run }) {
      const comparison = compareReports(workshop.reportOf(baseline), workshop.reportOf(run));
      return { ...comparison, table: comparisonTable(comparison) };
    },
  };
}
