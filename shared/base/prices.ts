// What tokens cost at list price. That is a weight for ranking: never a bill, or a share of a plan.
import type { MatchLogic, ModelInfo, ModelPrice } from '@pydantic/genai-prices';
import { baseModel } from './models.ts';
import { PRICE_TABLE } from './price-table.ts';

/** In US dollars for one token. */
export interface Rates {
  input: number;
  shortWrite: number;
  longWrite: number;
  read: number;
  output: number;
}

const TOKENS_PER_PRICE = 1_000_000;

function matches(name: string, rule: MatchLogic): boolean {
  if ('or' in rule) return rule.or.some((one) => matches(name, one));
  if ('and' in rule) return rule.and.every((one) => matches(name, one));
  if ('equals' in rule) return name === rule.equals;
  if ('starts_with' in rule) return name.startsWith(rule.starts_with);
  if ('ends_with' in rule) return name.endsWith(rule.ends_with);
  if ('contains' in rule) return name.includes(rule.contains);
  return new RegExp(rule.regex).test(name);
}

const entries = new Map<string, ModelInfo | undefined>();

function entryFor(model: string): ModelInfo | undefined {
  if (!entries.has(model)) {
    const names = [model.toLowerCase(), baseModel(model)];
    const entry = PRICE_TABLE.find(({ match }) => names.some((name) => matches(name, match)));
    entries.set(model, entry);
  }
  return entries.get(model);
}

function pricesAt({ prices }: ModelInfo, at: number): ModelPrice | undefined {
  if (!Array.isArray(prices)) return prices;
  return prices.findLast(
    ({ constraint }) =>
      !constraint || (constraint.type === 'start_date' && Date.parse(constraint.start_date) <= at),
  )?.prices;
}

/** Some models cost more for a long prompt. */
function rateFor(price: ModelPrice[string], promptTokens: number): number {
  if (typeof price !== 'object') return Number(price) / TOKENS_PER_PRICE;
  const tier = price.tiers.findLast(({ start }) => promptTokens > start);
  return (tier?.price ?? price.base) / TOKENS_PER_PRICE;
}

/** Null for a model that the table lacks. A request with no time gets the newest price. */
export function ratesOf(
  model: string | null,
  promptTokens: number,
  at: number | null,
): Rates | null {
  const entry = model === null ? undefined : entryFor(model);
  const prices = entry && pricesAt(entry, at ?? Infinity);
  if (!prices?.cache_write_1h_mtok) return null;
  return {
    input: rateFor(prices.input_mtok, promptTokens),
    shortWrite: rateFor(prices.cache_write_mtok, promptTokens),
    longWrite: rateFor(prices.cache_write_1h_mtok, promptTokens),
    read: rateFor(prices.cache_read_mtok, promptTokens),
    output: rateFor(prices.output_mtok, promptTokens),
  };
}
