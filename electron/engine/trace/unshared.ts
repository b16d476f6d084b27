// Long text of the client's that separate conversations each begin with, where the cache cannot share it.
import { cacheMinimumOf, estimateTokens } from '#shared/cache/rules.ts';
import type { Unshared } from '#shared/trace/events.ts';
import type { PromptBlock } from '../simulator/prompt.ts';
import type { SeenRequest } from '../simulator/seen-request.ts';

/** Text is compared in pieces of this length, so that it need not have lines or stand in the same place. */
const PIECE = 64;
const MOST_PIECES = 100_000;
const LEAST_TOKENS = 1_024;

/** What a client appends to this shares a block with Claude Code's own text, so only its length tells it apart. */
const CLAUDE_CODES_PROMPT = /^\s*You are an (?:interactive|agent working with the user)/;

export class UnsharedText {
  readonly #pieces = new Set<string>();

  /**
   * Takes the first request of each conversation. `isAsked` tells the user's blocks from Claude Code's,
   * and `givenCharacters` is the length of the system prompt that the client is known to have given.
   */
  in(
    { blocks, outcome, model }: SeenRequest,
    isAsked: (block: PromptBlock) => boolean,
    givenCharacters: number,
  ): Unshared | undefined {
    const unread = blocks.slice(outcome.read_through + 1).filter(({ kind }) => kind === 'text');
    const system = unread.filter(({ role }) => role === 'instructions');
    const asked = unread.filter(isAsked);
    const knownIn = (some: PromptBlock[]): number =>
      some.reduce((sum, { text }) => sum + this.#knownCharactersIn(text), 0);
    const isAppended = blocks.some(({ text }) => CLAUDE_CODES_PROMPT.test(text.slice(0, 100)));
    const inSystem = Math.min(knownIn(system), isAppended ? givenCharacters : Infinity);
    const inPrompt = knownIn(asked);
    for (const { text } of [...system, ...asked]) this.#remember(text);
    const tokens = estimateTokens(inSystem + inPrompt);
    if (tokens < Math.max(LEAST_TOKENS, cacheMinimumOf(model))) return undefined;
    return { tokens, is_in_system: inSystem > inPrompt };
  }

  #knownCharactersIn(text: string): number {
    let known = 0;
    let at = 0;
    while (this.#pieces.size > 0 && at + PIECE <= text.length) {
      const isKnown = this.#pieces.has(text.slice(at, at + PIECE));
      if (isKnown) known += PIECE;
      at += isKnown ? PIECE : 1;
    }
    return known;
  }

  #remember(text: string): void {
    for (let at = 0; at + PIECE <= text.length && this.#pieces.size < MOST_PIECES; at += PIECE)
      this.#pieces.add(text.slice(at, at + PIECE));
  }
}
