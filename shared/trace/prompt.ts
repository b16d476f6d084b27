// A prompt, as digests and sizes. A conversation repeats itself in every request, so each block
// is stored once, and each run of blocks once, as a link in a chain that later prompts share.

export interface Block {
  /** "settings", "tool", "instructions", or the role of a message. */
  role: string;
  /** Such as "text", "thinking", "tool_use" or "tool_result". */
  kind: string;
  characters: number;
  tokens: number;
  digest: string;
  /** Matches the fingerprint of the same words in an ACP message. */
  fingerprint: string;
  /** For what Claude Code wrote into the conversation: its reminders, or what a compaction left. */
  label?: 'context' | 'compacted';
  /** For a tool, the MCP server that offers it. */
  server?: string;
  /** Scrubbed, and kept only where a miss's prompts differ. It is never exported. */
  text?: string;
}

const COMPACTED =
  /^This session is being continued from a previous conversation|\[Old tool result content cleared\]/;

export function labelOf(role: string, text: string): Block['label'] {
  if (role === 'user' && COMPACTED.test(text.slice(0, 200))) return 'compacted';
  return role === 'system' || text.startsWith('<system-reminder>') ? 'context' : undefined;
}

/** What the simulator's cache makes of a prompt. Positions count blocks from 0; -1 is none. */
export interface CacheOutcome {
  marks: number[];
  read_through: number;
  cached_through: number;
}

export interface EncodedPrompt extends CacheOutcome {
  /** One for each section, so that a change in one leaves the others' chains shared. */
  chains: { after: number | null; added: number[] }[];
}

export interface Link {
  block: Block;
  previous: Link | null;
}

export interface Prompt extends CacheOutcome {
  /** The last link of each section. */
  tails: (Link | null)[];
}

export function sectionOf({
  role,
}: Pick<Block, 'role'>): 'settings' | 'tool' | 'instructions' | 'messages' {
  return role === 'settings' || role === 'tool' || role === 'instructions' ? role : 'messages';
}

export function sectionsOf<T extends Pick<Block, 'role'>>(blocks: T[]): T[][] {
  return [...Map.groupBy(blocks, sectionOf).values()];
}

/** Turns sections of block numbers into chains. Links are numbered in the order of their making. */
export class PromptEncoder {
  readonly #links = new Map<string, number>();

  encode(sections: number[][]): EncodedPrompt['chains'] {
    return sections.map((blocks) => {
      let after: number | null = null;
      let shared = 0;
      for (const block of blocks) {
        const link = this.#links.get(`${after} ${block}`);
        if (link === undefined) break;
        [after, shared] = [link, shared + 1];
      }
      const added = blocks.slice(shared);
      for (const [index, block] of added.entries()) {
        this.#links.set(`${index === 0 ? after : this.#links.size - 1} ${block}`, this.#links.size);
      }
      return { after, added };
    });
  }
}

/** Appends the prompt's new links to `links`. */
export function decodePrompt(
  { chains, ...outcome }: EncodedPrompt,
  blocks: Block[],
  links: Link[],
): Prompt {
  const tails = chains.map(({ after, added }) => {
    let tail = links[after ?? -1] ?? null;
    for (const block of added.flatMap((number) => blocks[number] ?? [])) {
      tail = { block, previous: tail };
      links.push(tail);
    }
    return tail;
  });
  return { ...outcome, tails };
}

export function* backwards({ tails }: Prompt): Generator<Block> {
  for (const tail of tails.toReversed()) {
    for (let link = tail; link; link = link.previous) yield link.block;
  }
}

export function blocksIn(prompt: Prompt): Block[] {
  return [...backwards(prompt)].reverse();
}

export function isSamePrompt(a: Prompt, b: Prompt): boolean {
  return a.tails.length === b.tails.length && a.tails.every((tail, at) => tail === b.tails[at]);
}

/** In the simulator's estimate. */
export function tokensOfBlocks(blocks: Pick<Block, 'tokens'>[]): number {
  return blocks.reduce((sum, { tokens }) => sum + tokens, 0);
}

/** The position of the first block that is not the same in both prompts. */
export function firstDifference(a: { digest: string }[], b: { digest: string }[]): number | null {
  const longer = a.length > b.length ? a : b;
  const position = longer.findIndex((_, index) => a[index]?.digest !== b[index]?.digest);
  return position < 0 ? null : position;
}
