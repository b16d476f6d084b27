// The published rules of prompt caching. It sees request bodies and a clock, and nothing else.
import { CACHE_MINIMUM, estimateTokens } from '#shared/run/cache-minimum.ts';
import type { Inspection } from '#shared/run/record.ts';
import { HOUR, MINUTE } from '#shared/text.ts';
import { digest } from '../digest.ts';
import type { Block } from './prompt.ts';

export const MOST_MARKS = 4;
const LOOKBACK_BLOCKS = 20;
const LIFETIMES = { '5m': 5 * MINUTE, '1h': HOUR };

/** The framing that follows the last block, which no mark can cover. */
const TAIL_TOKENS = 2;

export interface Served {
  blocks: Inspection['blocks'];
  usage: {
    input_tokens: number;
    cache_creation_input_tokens: number;
    cache_read_input_tokens: number;
    cache_creation: { ephemeral_5m_input_tokens: number; ephemeral_1h_input_tokens: number };
  };
}

interface Prefix {
  block: Block;
  own: { digest: string; tokens: number };
  key: string;
  tokens: number;
}

function prefixesOf(blocks: Block[]): Prefix[] {
  let key = '';
  let tokens = 0;
  return blocks.map((block) => {
    const own = {
      digest: digest([block.role, block.text]),
      tokens: block.role === 'settings' ? 0 : estimateTokens(block.text.length),
    };
    key = digest([key, own.digest]);
    tokens += own.tokens;
    return { block, own, key, tokens };
  });
}

export class PromptCache {
  readonly #entries = new Map<string, { lifetime: number; usedAt: number }>();

  serve(model: string, blocks: Block[], now: number): Served {
    const minimum = model.includes('opus-5') ? CACHE_MINIMUM.smallest : CACHE_MINIMUM.largest;
    const prefixes = prefixesOf(blocks);
    const marks = prefixes.flatMap(({ block: { mark }, key, tokens }, index) =>
      mark && tokens >= minimum ? { mark, key, index } : [],
    );
    const upTo = (index: number): number => prefixes[index]?.tokens ?? 0;

    const hit = prefixes.findLastIndex(({ key }, index) => {
      const entry = this.#entries.get(key);
      const isInReach = marks.some((m) => index <= m.index && index > m.index - LOOKBACK_BLOCKS);
      return isInReach && entry && now - entry.usedAt <= entry.lifetime;
    });
    const renewed = this.#entries.get(prefixes[hit]?.key ?? '');
    if (renewed) renewed.usedAt = now;

    const written = { '5m': 0, '1h': 0 };
    let cached = hit;
    for (const { mark, key, index } of marks) {
      if (index !== hit) this.#entries.set(key, { lifetime: LIFETIMES[mark], usedAt: now });
      if (index <= cached) continue;
      written[mark] += upTo(index) - upTo(cached);
      cached = index;
    }

    return {
      blocks: prefixes.map(({ block, own }, index) => ({
        role: block.role,
        characters: block.text.length,
        ...own,
        marked: block.mark !== null,
        fate: index <= hit ? 'read' : index <= cached ? 'written' : 'uncached',
      })),
      usage: {
        input_tokens: upTo(blocks.length - 1) - upTo(cached) + TAIL_TOKENS,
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
