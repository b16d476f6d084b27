// Sums over many requests, which keep an unreported counter apart from a 0.
import { roundUsd } from '../base/figures.ts';
import { COUNTERS, byCounter, plus } from '../trace/tokens.ts';
import type { Tally } from './schema.ts';

export const SUMMED = [...COUNTERS, 'lost_tokens', 'expired_tokens'] as const;

export function newTally(): Tally {
  return {
    requests: 0,
    incomplete: 0,
    ...byCounter(() => null),
    lost_tokens: null,
    expired_tokens: null,
    cost_usd: null,
    unpriced_requests: 0,
  };
}

export function addTo(tally: Tally, more: Tally): void {
  tally.requests += more.requests;
  tally.incomplete += more.incomplete;
  tally.unpriced_requests += more.unpriced_requests;
  tally.cost_usd = plus(tally.cost_usd, more.cost_usd);
  for (const field of SUMMED) tally[field] = plus(tally[field], more[field]);
}

/** It comes after all additions, as rounding each would add up to an error. */
export function rounded<T extends Tally>(tally: T): T {
  return { ...tally, cost_usd: roundUsd(tally.cost_usd) };
}

/** Most lost first, then most written. */
export function worstFirst(a: Tally, b: Tally): number {
  return (
    (b.lost_tokens ?? 0) - (a.lost_tokens ?? 0) ||
    (b.cache_creation_input_tokens ?? 0) - (a.cache_creation_input_tokens ?? 0)
  );
}

/** The tally for a key, which begins with `facts`. */
export function tallyIn<Key, Facts>(
  tallies: Map<Key, Facts & Tally>,
  key: Key,
  facts: () => Facts,
): Facts & Tally {
  const tally = tallies.get(key) ?? { ...facts(), ...newTally() };
  tallies.set(key, tally);
  return tally;
}
