// The published rules of prompt caching. It sees request bodies and a clock, and nothing else.
import { LIFETIMES, cacheMinimumOf, isInReach } from '#shared/cache/rules.ts';
import type { CacheOutcome } from '#shared/trace/prompt.ts';
import { digest } from '../base/digest.ts';
import { settingsOf, type MessagesRequest, type PromptBlock } from './prompt.ts';

const MOST_MARKS = 4;
/** The framing that follows the last block, which no mark can cover. */
const TAIL_TOKENS = 2;

export interface Served {
  outcome: CacheOutcome;
  usage: {
    input_tokens: number;
    cache_creation_input_tokens: number;
    cache_read_input_tokens: number;
    cache_creation: { ephemeral_5m_input_tokens: number; ephemeral_1h_input_tokens: number };
  };
}

/** Why the service would reject these marks. */
export function markProblem(blocks: PromptBlock[]): string | null {
  const marks = blocks.flatMap(({ mark }) => mark ?? []);
  if (marks.length > MOST_MARKS) return `At most ${MOST_MARKS} blocks may have cache_control.`;
  const isMisordered = marks.includes('5m') && marks.lastIndexOf('1h') > marks.indexOf('5m');
  return isMisordered ? 'A cache_control of 1h must not come after one of 5m.' : null;
}

export function tokensIn(blocks: PromptBlock[]): number {
  return blocks.reduce((sum, { tokens }) => sum + tokens, TAIL_TOKENS);
}

/** For each block, the key and the size of the prompt up to and including it. */
function prefixesOf(
  request: MessagesRequest,
  blocks: PromptBlock[],
): { key: string; tokens: number }[] {
  const { tool, instructions, messages } = settingsOf(request);
  const matched = new Map([
    ['tool', digest(tool)],
    ['instructions', digest([tool, instructions])],
  ]);
  const everything = digest([tool, instructions, messages]);
  let chain = '';
  let tokens = 0;
  return blocks.map((block) => {
    if (block.role !== 'settings') chain = digest(chain + block.digest);
    tokens += block.tokens;
    return { key: chain + (matched.get(block.role) ?? everything), tokens };
  });
}

export class PromptCache {
  readonly #entries = new Map<string, { lifetime: number; usedAt: number }>();

  serve(request: MessagesRequest, blocks: PromptBlock[], now: number): Served {
    const prefixes = prefixesOf(request, blocks);
    const upTo = (index: number): number => prefixes[index]?.tokens ?? 0;
    const asked = blocks.flatMap(({ mark }, index) => (mark ? { mark, index } : []));
    const marks = asked.filter(({ index }) => upTo(index) >= cacheMinimumOf(request.model));

    const hit = prefixes.findLastIndex(({ key }, index) => {
      const entry = this.#entries.get(key);
      return (
        entry &&
        now - entry.usedAt <= entry.lifetime &&
        marks.some((mark) => isInReach(blocks, index, mark.index))
      );
    });
    const renewed = this.#entries.get(prefixes[hit]?.key ?? '');
    if (renewed) renewed.usedAt = now;

    const written = { '5m': 0, '1h': 0 };
    let cached = hit;
    for (const { mark, index } of marks) {
      if (index !== hit)
        this.#entries.set(prefixes[index]?.key ?? '', { lifetime: LIFETIMES[mark], usedAt: now });
      if (index <= cached) continue;
      written[mark] += upTo(index) - upTo(cached);
      cached = index;
    }

    return {
      outcome: {
        marks: asked.map(({ index }) => index),
        read_through: hit,
        cached_through: cached,
      },
      usage: {
        input_tokens: tokensIn(blocks) - upTo(cached),
        cache_creation_input_tokens: written['5m'] + written['1h'],
        cache_read_input_tokens: upTo(hit),
        cache_creation: {
          ephemeral_5m_input_tokens: written['5m'],
          ephemeral_1h_input_tokens: written['1h'],
        },
      },
    };
  }
}
