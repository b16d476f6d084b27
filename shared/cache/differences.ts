// Each cause of one miss, with the tokens that it would lose if it were the only one.
import type { ModelRequest } from '../requests/request.ts';
import { blocksIn, firstDifference, tokensOfBlocks, type Prompt } from '../trace/prompt.ts';
import type { Predecessors } from './continuation.ts';
import type { Explanation } from './explain.ts';
import { cacheMinimumOf, isInReach } from './rules.ts';

export interface Difference extends Explanation {
  tokens: number;
}

export interface Loss {
  previous: ModelRequest;
  predecessors: Predecessors;
  reusable: number;
  /** Without what had expired. */
  lost: number;
}

/** The entries of older requests lie too far back for a mark to reach. */
const RECENT_REQUESTS = 12;

/** Where the conversation's requests have left cache entries that still match `previous`. */
function entriesBehind(prompt: Prompt, { previous, predecessors }: Loss): number[] {
  const blocks = blocksIn(prompt);
  const entries: number[] = [];
  let request: ModelRequest | 'untraced' | undefined = previous;
  for (let step = 0; step < RECENT_REQUESTS; step += 1) {
    if (typeof request !== 'object' || !request.prompt) break;
    const end = firstDifference(blocksIn(request.prompt), blocks) ?? Infinity;
    entries.push(...request.prompt.marks.filter((mark) => mark < end));
    request = predecessors.get(request);
  }
  return entries;
}

/** A request falls back on the last entry before the difference that one of its marks can reach. */
function lostAt(position: number, loss: Loss): number {
  const { previous, reusable, lost } = loss;
  const { prompt, usage } = previous;
  if (!prompt) return lost;
  const blocks = blocksIn(prompt);
  const upTo = (last: number): number => tokensOfBlocks(blocks.slice(0, last + 1));
  const found = entriesBehind(prompt, loss).filter(
    (entry) => entry < position && prompt.marks.some((mark) => isInReach(blocks, entry, mark)),
  );
  const kept = upTo(Math.max(-1, ...found));
  if (kept < cacheMinimumOf(usage.model ?? '')) return lost;
  // In a live run, the simulator's estimates only give the share of the service's own count.
  return Math.min(lost, Math.round(reusable * (1 - kept / upTo(prompt.cached_through))));
}

/** The first difference is the one that lost the tokens. It hides the others, which are worked out. */
export function differencesOf(explanations: Explanation[], loss: Loss): Difference[] {
  const first = explanations[0]?.divergence?.position;
  return explanations.map((explanation) => {
    const position = explanation.divergence?.position;
    const isFirst = position === undefined || position === first;
    return { ...explanation, tokens: isFirst ? loss.lost : lostAt(position, loss) };
  });
}
