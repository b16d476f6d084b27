// A search is a series of trials. A sweep, a bisect and a mend differ only in how they choose the next.
import type { Finding } from '../cache/findings.ts';
import type { StressEventName } from '../cache/stress.ts';
import type { DiffBlock } from '../document/blocks.ts';
import type { Report } from '../report/schema.ts';
import { isJudged, type Trial, type TrialSetup } from './trial.ts';

export type SearchKind = 'sweep' | 'bisect' | 'mend';

export type Conclusion =
  /** The last trial showed that no other would fare better. */
  | { code: 'client_fault' }
  | { code: 'swept' }
  | { code: 'wrong_end'; release: string; expected: 'passed' | 'failed' }
  | {
      code: 'narrowed';
      last_good: string;
      first_bad: string;
      /** The releases between those two, none of which could be judged. */
      between: string[];
      /** The registry gave no list, so only the installed releases were known. */
      is_list_partial: boolean;
    }
  | { code: 'baseline_unjudged' }
  | { code: 'unrepeated'; difference: 'verdict' | 'judged_requests' | 'causes' }
  | {
      code: 'unmended';
      /** The index of the trial that loses least, if that is less than the baseline loses. */
      partial?: number | null;
      tidied?: number | null;
    }
  | {
      code: 'passes';
      /** The index of the smallest change that passes. Null if the scenario passes as it is. */
      best: number | null;
      /** The index of the trial that also ends the waste that fails nothing. */
      tidied: number | null;
    }
  /** Format 3 stored a sentence. */
  | { code: 'earlier'; status: 'passed' | 'inconclusive'; text: string };

export interface Search {
  id: string;
  kind: SearchKind;
  /** A sweep's releases, a bisect's good and bad end, or those that a mend was asked to try. */
  releases: string[];
  /** In the order in which they ran. */
  trials: Trial[];
  /** Null while it runs, and if it was stopped. */
  conclusion: Conclusion | null;
  started_at: string;
  /** Null while it runs. */
  ended_at: string | null;
  /** What format 3 stored as sentences, where the runs' findings now stand. */
  earlier_notes?: { title: string; lines: string[] }[];
}

/** A finding that a trial is left with, and where the prompts differ for it. */
export interface Miss {
  finding: Finding;
  diff: DiffBlock | null;
}

/** A search, with what its runs and its spec add. Those are read when it is shown. */
export interface SearchResult {
  search: Search;
  /** Those of the trial that `failureToExplain` names. */
  misses: Miss[];
  not_tried: Report['not_tried'];
  /** The events of real use that a mend's result was not tried against. */
  untried_events: StressEventName[];
  /** Scrubbed. Null for the three cases, and where no spec is stored. */
  command: string | null;
  /** A search of an earlier release has none, and so cannot be run again. */
  has_spec: boolean;
}

export interface TrialHints {
  /** Why this trial runs, or how many remain. */
  note?: string;
  /** A release to install while this trial runs. */
  next?: string;
}

/** What a search gets to work with. */
export interface Runner {
  readonly trials: readonly Trial[];
  /**
   * A setup that has been tried is not run again. So a stopped search is resumed by starting it
   * anew: it makes the same choices, and they cost nothing until it reaches a new one.
   */
  run: (setup: TrialSetup, hints?: TrialHints) => Promise<Trial>;
}

/** The runner throws this after a trial with a fault of the client's. */
export class ClientFault extends Error {}

export type SearchStatus = 'passed' | 'failed' | 'inconclusive' | 'cancelled' | 'running';

/** It has passed if it answered its question, whatever its trials' verdicts are. */
export function statusOf({ conclusion, ended_at, trials }: Search): SearchStatus {
  if (!conclusion) return ended_at === null ? 'running' : 'cancelled';
  switch (conclusion.code) {
    case 'passes':
      return 'passed';
    case 'unmended':
      return 'failed';
    case 'swept':
      return trials.some(isJudged) ? 'passed' : 'inconclusive';
    case 'narrowed':
      return conclusion.between.length > 0 || conclusion.is_list_partial
        ? 'inconclusive'
        : 'passed';
    case 'earlier':
      return conclusion.status;
    default:
      return 'inconclusive';
  }
}

export function isResumable({ conclusion, ended_at }: Search): boolean {
  return ended_at !== null && (conclusion === null || conclusion.code === 'client_fault');
}

export function trialOn({ trials }: Search, release: string): Trial | undefined {
  return trials.find((trial) => trial.release === release);
}

export function trialRunIds(searches: Search[]): Set<string | null> {
  return new Set(searches.flatMap(({ trials }) => trials.map(({ run }) => run)));
}
