// One request at list price.
import { roundUsd } from '../base/figures.ts';
import { ratesOf, type Rates } from '../base/prices.ts';
import { COUNTERS } from '../trace/tokens.ts';
import type { ModelRequest } from './request.ts';

export interface Pricing extends Rates {
  /** The mean rate of its tokens that were not read: those written for either lifetime, or uncached. */
  unread: number;
  /** Of the counters that it reported. */
  usd: number;
}

/** Null if its model has no price, or it reported nothing. `promptTokens` prices a request of another size on its terms. */
export function pricingOf({ usage, at }: ModelRequest, promptTokens?: number): Pricing | null {
  if (COUNTERS.every((counter) => usage[counter] === null)) return null;
  const input = usage.input_tokens ?? 0;
  const written = usage.cache_creation_input_tokens ?? 0;
  const read = usage.cache_read_input_tokens ?? 0;
  const rates = ratesOf(usage.model, promptTokens ?? input + written + read, at);
  if (!rates) return null;
  // Old releases name no lifetime, and only had the short one.
  const long = Math.min(written, usage.cache_creation.ephemeral_1h_input_tokens ?? 0);
  const unreadUsd =
    input * rates.input + long * rates.longWrite + (written - long) * rates.shortWrite;
  return Object.assign(rates, {
    unread: input + written > 0 ? unreadUsd / (input + written) : rates.input,
    usd: unreadUsd + read * rates.read + (usage.output_tokens ?? 0) * rates.output,
  });
}

/** What tokens that could have been read cost beyond that read. */
export function costAboveRead(tokens: number, { unread, read }: Pricing): number | null {
  return roundUsd(tokens * (unread - read));
}
