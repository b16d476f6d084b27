// What requests come to at list price, by what was paid for.
import { keysOf } from '../base/collections.ts';
import { roundUsd } from '../base/figures.ts';
import type { FindingPart } from '../cache/parts.ts';
import { plus, type Tokens } from '../trace/tokens.ts';

export const SPLIT_LABELS = {
  reads: 'Re-reading context',
  new_input: 'New input',
  output: 'Output',
  misses: 'Cache misses',
  expiries: 'Expired during pauses',
};
export const SPLIT_KINDS = keysOf(SPLIT_LABELS);
export type SplitKind = keyof typeof SPLIT_LABELS;

/** In dollars, and null where nothing was reported or judged. A loss counts with what it cost above a read. */
export type Split = Record<SplitKind, number | null>;

export function newSplit(): Split {
  return { reads: null, new_input: null, output: null, misses: null, expiries: null };
}

export function addSplit(split: Split, more: Split): void {
  for (const kind of SPLIT_KINDS) split[kind] = plus(split[kind], more[kind]);
}

export function roundedSplit(split: Split): Split {
  const result = newSplit();
  for (const kind of SPLIT_KINDS) result[kind] = roundUsd(split[kind]);
  return result;
}

interface Priced extends Pick<Tokens, 'input_tokens' | 'cache_creation_input_tokens'> {
  cost_usd: number | null;
  read_usd: number | null;
  output_usd: number | null;
  lost_tokens: number | null;
  parts: FindingPart[];
}

export function splitOf(priced: Priced): Split {
  const { cost_usd, read_usd, output_usd, lost_tokens, parts } = priced;
  if (cost_usd === null) return newSplit();
  const losses = { miss: 0, expired: 0, uncached: 0 };
  for (const part of parts)
    if ('kind' in part && !part.is_hidden) losses[part.kind] += part.usd ?? 0;
  const rest = cost_usd - (read_usd ?? 0) - (output_usd ?? 0) - losses.miss - losses.expired;
  const isJudged = lost_tokens !== null;
  const hasInput = plus(priced.input_tokens, priced.cache_creation_input_tokens) !== null;
  return {
    reads: read_usd,
    new_input: hasInput ? Math.max(0, rest) : null,
    output: output_usd,
    misses: isJudged ? losses.miss : null,
    expiries: isJudged ? losses.expired : null,
  };
}
