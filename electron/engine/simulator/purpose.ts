// Why Claude Code sent a request, as far as the request itself shows.
import type { Purpose } from '#shared/trace/events.ts';
import { labelOf } from '#shared/trace/prompt.ts';
import { BILLING_HEADER, type MessagesRequest, type PromptBlock } from './prompt.ts';

const TITLE = /naming a coding session|(?:generate|write) .{0,40}title/i;
const SUGGESTION = /^\W*SUGGESTION MODE/;
const COMPACTION = /^CRITICAL: Respond with TEXT ONLY|^Your task is to create a detailed summary/;

export function purposeOf(
  request: MessagesRequest,
  blocks: PromptBlock[],
  hasAgentHeader: boolean,
): Purpose {
  const last = blocks.findLast(({ role }) => role === 'user');
  const question = last?.text ?? '';
  const isTitled = blocks.some(
    ({ role, text }) => role === 'instructions' && TITLE.test(text.slice(0, 200)),
  );
  if (isTitled && request.tools.length === 0 && request.output_config?.format) return 'title';
  if (SUGGESTION.test(question)) return 'suggestion';
  if (!request.stream || COMPACTION.test(question)) return 'other';
  const billing = String(request.system[0]?.text);
  if (
    hasAgentHeader ||
    (billing.startsWith(BILLING_HEADER) && billing.includes('cc_is_subagent=true'))
  )
    return 'subagent';
  const said = blocks.findLast(({ role, text }) => labelOf(role, text) !== 'context');
  return said?.kind === 'tool_result' ? 'tool_result' : 'prompt';
}
