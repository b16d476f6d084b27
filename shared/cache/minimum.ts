import { formatCount } from '../figures.ts';
import type { Notice } from '../schemas.ts';

/** The shortest prompts that models cache, in tokens. */
export const CACHE_MINIMUM = { smallest: 512, largest: 4_096 } as const;

const MINIMUMS: [RegExp, number][] = [
  [/opus-5|fable|-5-5\b/, CACHE_MINIMUM.smallest],
  [/sonnet-(?:5|4-[56])|opus-4-8/, 1_024],
  [/opus-4-7/, 2_048],
];

export function cacheMinimumOf(model: string): number {
  return MINIMUMS.find(([models]) => models.test(model))?.[1] ?? CACHE_MINIMUM.largest;
}

/** A rule of thumb for English prose. */
export function estimateTokens(characters: number): number {
  return Math.ceil(characters / 4);
}

export function shortThreadWarning(characters: number): Notice | null {
  const tokens = estimateTokens(characters);
  if (tokens >= CACHE_MINIMUM.largest) return null;
  return {
    code: 'thread_short',
    message: `The thread is about ${formatCount(tokens)} tokens, which may be too short to cache: models need between ${CACHE_MINIMUM.smallest} and ${formatCount(CACHE_MINIMUM.largest)}. That looks exactly like caching off.`,
  };
}
