// Why Claude Code sent a request, as far as the request itself shows.
import type { Purpose } from '#shared/trace/events.ts';
import type { MessagesRequest, PromptBlock } from './prompt.ts';

const TITLE = /naming a coding session|(?:generate|write) .{0,40}title/i;
const SUGGESTION = /^\W*SUGGESTION MODE/;
const COMPACTION = /^CRITICAL: Respond with TEXT ONLY|^Your task is to create a detailed summary/;

export function purposeOf(
  request: MessagesRequest,
  blocks: PromptBlock[],
  isSubagent: boolean,
): Purpose {
  const last = blocks.findLast(({ role }) => role === 'user');
  const question = last?.text ?? '';
  const isTitled = blocks.some(
    ({ role, text }) => role === 'instructions' && TITLE.test(text.slice(0, 200)),
  );
  if (isTitled && request.tools.length === 0 && request.output_config?.format) return 'title';
  if (SUGGESTION.test(question)) return 'suggestion';
  if (!request.stream || COMPACTION.test(question)) return 'other';
  return isSubagent ? 'subagent' : 'prompt';
}
