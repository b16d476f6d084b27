// The published rules of prompt caching.
import type { RequestUsage } from '../requests/usage.ts';
import { HOUR, MINUTE } from '../base/time.ts';
import type { Block } from '../trace/prompt.ts';

/** The shortest prompts that models cache, in tokens. */
export const CACHE_MINIMUM = { smallest: 512, largest: 4_096 } as const;

const MINIMUMS: [RegExp, number][] = [
  [/opus-5|fable|mythos-5|-5-5\b/, CACHE_MINIMUM.smallest],
  [/opus-4-7|mythos-preview|3-5-haiku|haiku-3-5/, 2_048],
  [/opus-4-[56]\b/, CACHE_MINIMUM.largest],
  [/sonnet|opus-4/, 1_024],
];

export function cacheMinimumOf(model: string): number {
  return MINIMUMS.find(([models]) => models.test(model))?.[1] ?? CACHE_MINIMUM.largest;
}

/** A rule of thumb for English prose. */
export function estimateTokens(characters: number): number {
  return Math.ceil(characters / 4);
}

export const LIFETIMES = { '5m': 5 * MINUTE, '1h': HOUR };

export type Tier = '1h' | '5m' | 'mixed';

/** The lifetime of these requests' cache writes; null if they wrote none or did not say. */
export function tierOf(requests: RequestUsage[]): Tier | null {
  const short = requests.some(({ cache_creation }) => cache_creation.ephemeral_5m_input_tokens);
  const long = requests.some(({ cache_creation }) => cache_creation.ephemeral_1h_input_tokens);
  if (short) return long ? 'mixed' : '5m';
  return long ? '1h' : null;
}

/** How many positions the cache looks at from a mark, the marked one included. */
const LOOKBACK = 20;

/** Whether a mark finds an entry that ends at `entry`. A run of tool calls, or of results, is one position. */
export function isInReach(blocks: Pick<Block, 'kind'>[], entry: number, mark: number): boolean {
  let positions = 1;
  for (let at = entry + 1; at <= mark && positions <= LOOKBACK; at += 1) {
    const kind = blocks[at]?.kind;
    const isSameRun =
      kind === blocks[at - 1]?.kind && (kind === 'tool_use' || kind === 'tool_result');
    if (!isSameRun) positions += 1;
  }
  return entry <= mark && positions <= LOOKBACK;
}
