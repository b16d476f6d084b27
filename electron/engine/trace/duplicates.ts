// Long text that stands twice in one prompt, such as a CLAUDE.md that the client also pastes in.
import { estimateTokens } from '#shared/cache/rules.ts';
import type { PromptBlock } from '../simulator/prompt.ts';

/** Shorter lines, and fewer repeated characters in a block, recur by chance. */
const LEAST = { line: 20, block: 2_000 };

export function duplicateTokensIn(blocks: PromptBlock[]): number | undefined {
  const seen = new Set<string>();
  let characters = 0;
  for (const { role, kind, text } of blocks) {
    if (kind !== 'text' || role === 'assistant' || role === 'system' || text.length < LEAST.block)
      continue;
    const lines = text
      .split('\n')
      .map((line) => line.trim())
      .filter(({ length }) => length >= LEAST.line);
    const repeated = lines.reduce((sum, line) => sum + (seen.has(line) ? line.length + 1 : 0), 0);
    if (repeated >= LEAST.block) characters += repeated;
    for (const line of lines) seen.add(line);
  }
  return characters > 0 ? estimateTokens(characters) : undefined;
}
