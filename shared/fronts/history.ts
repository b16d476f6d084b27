// The history as the window lists it.
import type { RunSummary } from '../report/summary.ts';
import type { SearchSummary } from '../trials/summary.ts';

export interface TrialRow {
  /** What the trial tried, such as a release or a variable. */
  name: string;
  run: RunSummary;
}

export interface SearchEntry {
  search: SearchSummary;
  trials: TrialRow[];
  /** The filter found these trials, and not the search itself. */
  isFoundByTrials: boolean;
}

export type HistoryEntry = { run: RunSummary } | SearchEntry;

export interface HistoryPage {
  /** Newest first. */
  entries: HistoryEntry[];
  hasMore: boolean;
}
