import { formatCount } from '../base/figures.ts';

export const COUNTER_LABELS = {
  input_tokens: 'Uncached',
  cache_creation_input_tokens: 'Written',
  cache_read_input_tokens: 'Read',
  output_tokens: 'Output',
} as const;

export type Counter = keyof typeof COUNTER_LABELS;

export const PROMPT_COUNTERS = [
  'input_tokens',
  'cache_creation_input_tokens',
  'cache_read_input_tokens',
] as const;
export const COUNTERS = [...PROMPT_COUNTERS, 'output_tokens'] as const;

/** Null means unreported. */
export type Count = number | null;
export type Tokens = Record<Counter, Count>;

export function byCounter<T>(value: (counter: Counter) => T): Record<Counter, T> {
  return {
    input_tokens: value('input_tokens'),
    cache_creation_input_tokens: value('cache_creation_input_tokens'),
    cache_read_input_tokens: value('cache_read_input_tokens'),
    output_tokens: value('output_tokens'),
  };
}

/** A sum of what was reported, which knows how much it covers. */
export interface Total {
  value: Count;
  reported: number;
  of: number;
}

export function total(counts: Count[]): Total {
  const reported = counts.filter((count) => count !== null);
  return {
    value: reported.length > 0 ? reported.reduce((a, b) => a + b) : null,
    reported: reported.length,
    of: counts.length,
  };
}

/** The sum if every part was reported. */
export function exactSum(counts: Count[]): Count {
  const { value, reported, of } = total(counts);
  return reported === of ? value : null;
}

/** Of what was reported. */
export function plus(a: Count, b: Count): Count {
  return a === null ? b : a + (b ?? 0);
}

export function difference(a: Count, b: Count): Count {
  return a === null || b === null ? null : a - b;
}

export function share(part: Count, whole: Count): number | null {
  return part === null || !whole ? null : part / whole;
}

export function promptTotal(tokens: Tokens): Count {
  return exactSum(PROMPT_COUNTERS.map((counter) => tokens[counter]));
}

export function formatTotal({ value, reported, of }: Total): string {
  return value === null || reported === of
    ? formatCount(value)
    : `${formatCount(value)} (${reported} of ${of} reported)`;
}

export function describeTokens(tokens: Tokens): string {
  return COUNTERS.map(
    (counter) => `${COUNTER_LABELS[counter].toLowerCase()} ${formatCount(tokens[counter])}`,
  ).join(', ');
}

/** A counter is unreported if any of them left it out. */
export function sumOfTokens(all: Tokens[]): Tokens {
  return byCounter((counter) => exactSum(all.map((tokens) => tokens[counter])));
}

/** What a request leaves in the cache: what it wrote, on top of what it read. */
export function cachedBy(tokens: Tokens): Count {
  return exactSum([tokens.cache_creation_input_tokens, tokens.cache_read_input_tokens]);
}
