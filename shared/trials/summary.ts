// A search as one row of the history.
import { formatLocal } from '../base/time.ts';
import type { Searchable } from '../report/search.ts';
import type { Count } from '../trace/tokens.ts';
import { searchHeadline } from './describe.ts';
import { shownStatus } from './document.ts';
import type { Search, SearchKind } from './search.ts';

export const SEARCH_NAMES: Record<SearchKind, string> = {
  mend: 'Search for a fix',
  sweep: 'Sweep of releases',
  bisect: 'Bisect of releases',
};

export interface SearchSummary extends Pick<Search, 'id' | 'kind' | 'started_at'> {
  status: string;
  headline: string;
  client: string | null;
  /** Of a mend: what the client loses as it is. */
  lost_tokens: Count;
}

export function summaryOf(search: Search): SearchSummary {
  const { id, kind, started_at, trials } = search;
  return {
    id,
    kind,
    started_at,
    status: shownStatus(search),
    headline: searchHeadline(search),
    client: trials.findLast(({ client }) => client)?.client ?? null,
    lost_tokens: kind === 'mend' ? (trials[0]?.lost_tokens ?? null) : null,
  };
}

export function searchableOf(summary: SearchSummary, trialNames: string[]): Searchable {
  const { id, kind, status, headline, client, started_at } = summary;
  const texts = [id, kind, SEARCH_NAMES[kind], 'rehearsal', headline, client];
  return { verdict: status, note: '', texts: [...texts, ...trialNames, formatLocal(started_at)] };
}
