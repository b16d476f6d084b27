// Each known cause of a miss, with its remedy. None quotes a prompt, so all can be exported.

export const CAUSE_CODES = [
  'model_changed',
  'settings_changed',
  'tools_changed',
  'system_changed',
  'history_changed',
  'beyond_lookback',
  'below_minimum',
  'caching_off',
  'expired',
  'unknown',
] as const;

export interface Cause {
  code: (typeof CAUSE_CODES)[number];
  message: string;
  remedy: string;
}

const RESUME = 'or resume Claude Code’s own session instead of rebuilding it.';

export const CAUSES = {
  expired: [
    'expired',
    'More time had passed than the cache entry lives.',
    'Nothing to mend: only a shorter pause keeps it.',
  ],
  off_on_purpose: [
    'caching_off',
    'The session’s options turned caching off, on purpose.',
    'Leave DISABLE_PROMPT_CACHING out of them to use the cache.',
  ],
  no_marks: [
    'caching_off',
    'The request had no cache marks.',
    'Remove DISABLE_PROMPT_CACHING from the client’s environment and from Claude Code’s settings.',
  ],
  below_minimum: [
    'below_minimum',
    'The prompt was shorter than the model’s cache minimum.',
    'Nothing to mend: a prompt this short is cheap.',
  ],
  beyond_lookback: [
    'beyond_lookback',
    'Over 20 blocks were added at once, and the cache looks no further back from a mark.',
    'Add fewer blocks between two requests, for instance by joining them.',
  ],
  model: [
    'model_changed',
    'Another model was asked, and each model has its own cache.',
    'Name the same model whenever you open or resume the session.',
  ],
  long_context: [
    'model_changed',
    'The model’s [1m] suffix was lost or gained, as happens on resume, and that changes the prompt.',
    'Name the model in every session, with the option model or ANTHROPIC_MODEL, such as ANTHROPIC_MODEL=claude-opus-5[1m].',
  ],
  settings: [
    'settings_changed',
    'Thinking, effort, speed or tool choice changed, and the cache is matched on them.',
    'Give the same values whenever you open or resume the session.',
  ],
  tools: [
    'tools_changed',
    'The tools changed, and they lead the prompt.',
    'Offer the same tools, with the same descriptions, for a conversation’s whole life.',
  ],
  tool_order: [
    'tools_changed',
    'The same tools came in another order.',
    'Sort the tools and MCP servers before you offer them.',
  ],
  git_status: [
    'system_changed',
    'The git status in the system prompt changed between two processes.',
    'Set CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1, or keep one process for the conversation.',
  ],
  clock: [
    'system_changed',
    'A date, a time or another number in the system prompt changed.',
    'Move it out of the system prompt, into the newest user message.',
  ],
  system: [
    'system_changed',
    'The system prompt changed.',
    'Keep it the same for a conversation’s whole life, and put what varies into the newest user message.',
  ],
  token_reminder: [
    'history_changed',
    'The rebuilt history lacks the token reminder that Claude Code puts after each user turn.',
    `Set CLAUDE_CODE_TOTAL_TOKENS_REMINDER=off, ${RESUME}`,
  ],
  moved_reminder: [
    'history_changed',
    'The reminders that Claude Code adds to a conversation moved or changed.',
    `Keep the attachment lines of its transcript in their places when you rebuild it, ${RESUME}`,
  ],
  tool_id: [
    'history_changed',
    'A tool call was rebuilt with another id.',
    'Keep the id that the model gave to each tool call.',
  ],
  tool_call: [
    'history_changed',
    'A tool call was left out or rebuilt differently.',
    'Keep each tool call as the model made it, down to the order of its input’s keys.',
  ],
  tool_result: [
    'history_changed',
    'A tool result was rebuilt in another form or with other content.',
    'Keep each tool result as it was sent: a list of blocks stays a list, and a string a string.',
  ],
  thinking: [
    'history_changed',
    'A thinking block was left out of the rebuilt history, or changed.',
    'Keep each thinking block, with its signature.',
  ],
  flattened: [
    'history_changed',
    'The history was sent as text inside one new message.',
    `Rebuild it as separate messages in a transcript, ${RESUME}`,
  ],
  history: ['history_changed', 'An earlier message changed.', 'Only ever append to the history.'],
  unknown: [
    'unknown',
    'Nothing in the trace shows why.',
    'Watch the same conversation in a rehearsal, which compares the prompts block by block.',
  ],
} satisfies Record<string, [code: Cause['code'], message: string, remedy: string]>;
export type CauseName = keyof typeof CAUSES;

export function causeNamed(name: CauseName): Cause {
  const [code, message, remedy] = CAUSES[name];
  return { code, message, remedy };
}
