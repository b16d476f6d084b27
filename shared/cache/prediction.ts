// What the simulator's cache makes of a prompt that the real service was sent.
import { blocksIn, tokensOfBlocks } from '../trace/prompt.ts';
import { divergencesOf } from './divergence.ts';
import type { JudgedRequest } from './judge.ts';

export interface Prediction {
  /** In the simulator's own tokens, of four characters each. */
  read: number;
  /** Null if the request continues nothing that the simulator cached. */
  isHit: boolean | null;
}

export function predictionOf({ request: { prompt }, previous }: JudgedRequest): Prediction | null {
  if (!prompt) return null;
  const needed = previous?.prompt?.cached_through ?? -1;
  const isIntact = divergencesOf({ prompt }, previous).length === 0;
  return {
    read: tokensOfBlocks(blocksIn(prompt).slice(0, prompt.read_through + 1)),
    isHit: needed < 0 ? null : prompt.read_through >= needed && isIntact,
  };
}
