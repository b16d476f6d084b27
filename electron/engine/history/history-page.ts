// The newest results, with the runs of each search under that search.
import type { HistoryEntry, HistoryPage, SearchEntry, TrialRow } from '#shared/fronts/history.ts';
import { hasAllWords } from '#shared/report/search.ts';
import { summarize, type RunSummary } from '#shared/report/summary.ts';
import { trialName } from '#shared/trials/describe.ts';
import { trialRunIds, type Search } from '#shared/trials/search.ts';
import { searchableOf, summaryOf } from '#shared/trials/summary.ts';
import type { Context } from '../context/context.ts';
import type { Store } from '../store/store.ts';

/** A summary of an earlier release lacks the cost and the loss, and gets them when it is first shown. */
function completed({ runs }: Store, summary: RunSummary): RunSummary {
  if (summary.cost || summary.verdict === 'running') return summary;
  try {
    return summarize(runs.update(runs.get(summary.id)));
  } catch {
    // A run that cannot be read or saved still has to be listed, if only to be deleted.
    return summary;
  }
}

function trialRows(search: Search, runs: Map<string, RunSummary>): TrialRow[] {
  const rows: TrialRow[] = [];
  for (const trial of search.trials) {
    const run = runs.get(trial.run ?? '');
    if (run) rows.push({ name: trialName(trial), run });
  }
  return rows;
}

function byId(runs: RunSummary[]): Map<string, RunSummary> {
  return new Map(runs.map((run) => [run.id, run]));
}

function startOf(entry: HistoryEntry): string {
  return 'run' in entry ? entry.run.started_at : entry.search.started_at;
}

export function historyPage(
  { store }: Context,
  { filter, limit }: { filter: string; limit: number },
): HistoryPage {
  const searches = store.searches.list();
  const trialIds = trialRunIds(searches);
  // One run beyond the page shows whether there are more.
  const found = store.runs.list({ filter, limit: limit + 1 + trialIds.size });
  const foundById = byId(found);
  // A search that the filter finds is shown with all its trials, also those that it does not find.
  const allById = filter.trim() && trialIds.size > 0 ? byId(store.runs.list({})) : foundById;
  const isMatch = hasAllWords(filter);

  function entryOf(search: Search): SearchEntry {
    const summary = summaryOf(search);
    const isFoundByTrials = !isMatch(searchableOf(summary, search.trials.map(trialName)));
    const trials = trialRows(search, isFoundByTrials ? foundById : allById);
    return { search: summary, trials, isFoundByTrials };
  }

  const entries: HistoryEntry[] = [
    ...found.filter(({ id }) => !trialIds.has(id)).map((run) => ({ run })),
    ...searches.map(entryOf).filter((one) => !one.isFoundByTrials || one.trials.length > 0),
  ].sort((a, b) => startOf(b).localeCompare(startOf(a)));

  const shown = entries.slice(0, limit);
  for (const row of shown.flatMap((entry) => ('run' in entry ? [entry] : entry.trials)))
    row.run = completed(store, row.run);
  return { entries: shown, hasMore: entries.length > limit };
}
