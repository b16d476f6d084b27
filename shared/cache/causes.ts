// Each known cause of a miss, with its remedy. None quotes a prompt, so all can be exported.
import { z } from 'zod';
import { uncapitalize } from '../base/text.ts';
import { OPTIONS } from '../requests/setup.ts';
import { STABLE_RESUME, modelSetting, upgradeFor, type Audience } from './routes.ts';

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

/** A remedy as data: something that can be set, without a change to the client's code. */
export const remedyChangeSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('variable'), name: z.string(), value: z.string() }),
  z.object({
    type: z.literal('option'),
    name: z.string().describe('Its whole path.'),
    value: z.union([z.string(), z.boolean()]),
  }),
  z.object({
    type: z.literal('release'),
    version: z.string().describe('The first adapter that mends it, as --release takes it.'),
  }),
  z
    .object({ type: z.literal('transcript_lines') })
    .describe('Rebuild the lines that Claude Code adds to a transcript.'),
]);
export type RemedyChange = z.infer<typeof remedyChangeSchema>;

export const causeSchema = z.object({
  code: z.enum(CAUSE_CODES),
  message: z.string(),
  remedy: z.string(),
  changes: z.array(remedyChangeSchema).describe('Each is a way to apply the remedy.'),
  evidence: z
    .enum(['prompts', 'service', 'options', 'inferred'])
    .describe('What the cause rests on. An inferred one is only likely.'),
});
export type Cause = z.infer<typeof causeSchema>;

type Entry = [code: Cause['code'], message: string, remedy: string, ...changes: RemedyChange[]];

export function variable(name: string, value: string): RemedyChange {
  return { type: 'variable', name, value };
}

/** The remedy of a cause that has this gets a sentence about it, in the words of the client's route. */
const UPGRADE: RemedyChange = { type: 'release', version: STABLE_RESUME.adapter };
const LINES: RemedyChange = { type: 'transcript_lines' };

const CAUSES = {
  expired: [
    'expired',
    'More time had passed than the cache entry lives.',
    'Nothing to mend in a client. After such a pause, a new conversation costs less than a long old one.',
  ],
  expired_early: [
    'expired',
    'The cache entry was written for five minutes, and the pause was longer, though under an hour.',
    'A one-hour lifetime would have kept it.',
  ],
  off_on_purpose: [
    'caching_off',
    'The session’s options turned caching off, on purpose.',
    `Leave DISABLE_PROMPT_CACHING out of ${OPTIONS}.env to use the cache.`,
  ],
  no_marks: [
    'caching_off',
    'The request had no cache marks.',
    'Remove DISABLE_PROMPT_CACHING from the client’s environment and from Claude Code’s settings.',
    variable('DISABLE_PROMPT_CACHING', '0'),
  ],
  below_minimum: [
    'below_minimum',
    'The prompt was shorter than the model’s cache minimum.',
    'Nothing to mend: a prompt this short is cheap.',
  ],
  beyond_lookback: [
    'beyond_lookback',
    'Twenty blocks or more were added at once, and the cache looks no further back from a mark.',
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
    'Name the model whenever you open or resume the session.',
    UPGRADE,
  ],
  settings: [
    'settings_changed',
    'Thinking, effort, speed or tool choice changed, and the cache is matched on them.',
    'Give the same values whenever you open or resume the session.',
  ],
  thinking_began: [
    'settings_changed',
    'It was the conversation’s first request with thinking, and turning that on invalidates the cached messages.',
    'Keep thinking on, or off, for the whole conversation.',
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
  tools_arrived: [
    'tools_changed',
    'Claude Code listed other tools than before, as when an MCP server connects late.',
    'Let the MCP servers connect before the first prompt, and keep the same ones.',
  ],
  server_arrived: [
    'tools_changed',
    'An MCP server connected after the conversation had begun, and its tools lead the prompt.',
    'Let it connect before the first prompt, or leave ENABLE_TOOL_SEARCH on, which adds late tools at the end.',
  ],
  server_left: [
    'tools_changed',
    'The tools of an MCP server were no longer offered, and they lead the prompt.',
    'Keep the server connected for the whole conversation, and wait for it after a restart.',
  ],
  tool_loaded: [
    'tools_changed',
    'It came straight after ToolSearch, which can add a tool at the start of the prompt.',
    'Set ENABLE_TOOL_SEARCH=false to send all tools from the start, at the price of a longer prompt.',
    variable('ENABLE_TOOL_SEARCH', 'false'),
  ],
  git_status: [
    'system_changed',
    'The git status, which Claude Code puts into the prompt, changed between two processes.',
    'Set CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1, or keep one process for the conversation.',
    variable('CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS', '1'),
    UPGRADE,
  ],
  claude_md: [
    'history_changed',
    'CLAUDE.md or a memory file was edited between two processes, or the second loaded other settingSources. Claude Code puts those files before the first message.',
    'Keep one process for the conversation, or edit them only between conversations and resume with the same settingSources.',
    UPGRADE,
  ],
  new_day: [
    'history_changed',
    'A new day began between two processes, and Claude Code puts the date before the first message.',
    'Keep one process for the conversation.',
    UPGRADE,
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
  upgrade: [
    'system_changed',
    'Claude Code was upgraded in between, which changes its tools and system prompt.',
    'Nothing to mend: it happens once for each conversation and upgrade.',
  ],
  token_reminder: [
    'history_changed',
    'The history lacks the token reminder that Claude Code puts after each user turn.',
    'Set CLAUDE_CODE_TOTAL_TOKENS_REMINDER=off.',
    variable('CLAUDE_CODE_TOTAL_TOKENS_REMINDER', 'off'),
    LINES,
  ],
  missing_context: [
    'history_changed',
    'The rebuilt history lacks context that Claude Code adds to a conversation, so that has moved.',
    'Keep the attachment lines of its transcript in their places when you rebuild it.',
    LINES,
  ],
  context: [
    'history_changed',
    'The context that Claude Code adds to a conversation, such as its list of skills, moved or changed.',
    'Keep one process for the conversation.',
    UPGRADE,
  ],
  hook: [
    'history_changed',
    'The context that a hook had added to the conversation was dropped or changed, as happens on resume.',
    'Let the hook add no context, or keep one process for the conversation.',
    UPGRADE,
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
    'A thinking block was left out of the history, or changed.',
    'Keep each thinking block, with its signature.',
  ],
  thinking_cleared: [
    'history_changed',
    'A new question followed a turn with thinking, which older models then drop from the history.',
    'Use a current Claude Code, or a model that keeps its thinking: Opus 4.5, Sonnet 4.6 or later.',
  ],
  interrupted: [
    'history_changed',
    'It came straight after an interruption, after which the history can be sent in another form.',
    'Nothing to mend in the client. A rehearsal of the same steps shows whether the prompt changes.',
  ],
  flattened: [
    'history_changed',
    'The history was sent as text inside one new message.',
    'Rebuild it as separate messages in a transcript.',
  ],
  history: ['history_changed', 'An earlier message changed.', 'Only ever append to the history.'],
  shortened: [
    'history_changed',
    'The prompt was shorter than what had been cached, so something was removed from the history, or else from the tools or the system prompt.',
    'Only ever append to the history. A rewind, or Claude Code clearing old tool results, also does this.',
  ],
  past_the_start: [
    'history_changed',
    'It read all that the conversation began with, so the tools and system prompt held and a later message changed.',
    'Watch the same steps, which shows the message.',
  ],
  unchanged: [
    'unknown',
    'The prompt held all that had been cached, so by the published rules the service should have read it.',
    'Nothing to mend in the client. If it happens again, report it to Anthropic.',
  ],
  unknown: [
    'unknown',
    'Nothing in the trace shows why.',
    'Watch the same conversation, which compares the prompts block by block.',
  ],
} satisfies Record<string, Entry>;

export type CauseName = keyof typeof CAUSES;

/** The names of those that a remedy can set. */
export const REMEDY_VARIABLES = [
  'ANTHROPIC_MODEL',
  ...Object.values<Entry>(CAUSES)
    .flatMap(([, , , ...changes]) => changes)
    .filter((change) => change.type === 'variable')
    .map(({ name }) => name),
];

/** A cause as it is found and stored: its name and its facts. */
export interface Diagnosis {
  name: CauseName;
  evidence: Cause['evidence'];
  /** The options that were not given as before. */
  options?: string[];
  /** The model's name as the session first had it, with or without [1m]. */
  model?: string;
  /** The hook or the MCP servers that it is about. */
  culprits?: string[];
  /** The cause that shows first in the prompts, where this one only leads to it. */
  seen_as?: CauseName;
  /** The client rebuilt the history in a new session. */
  is_rebuilt?: boolean;
}

function keepingTheModel(model: string, { route }: Audience): string {
  return `When you resume a session, set ${modelSetting(route)} to the model that it began with, suffix and all: here ${model}. ANTHROPIC_MODEL=${model} does that too, but also moves every user who chose another model to this one.`;
}

export function describeDiagnosis(diagnosis: Diagnosis, audience: Audience): Cause {
  const { name, evidence, options, model, culprits, is_rebuilt, seen_as = name } = diagnosis;
  const [, message, remedy, ...all]: Entry = CAUSES[name];
  const changes = all.filter((change) => change !== UPGRADE);
  const cause = { code: CAUSES[seen_as][0], message, remedy, changes, evidence };
  if (options) {
    cause.message = `The session was not set up as before: ${options.join(', ')}.`;
    cause.remedy = `Give the same ${options.join(', ')} whenever you open or resume the session.`;
  }
  if (culprits) cause.message += ` It was ${culprits.map((one) => `“${one}”`).join(' and ')}.`;
  if (model) {
    cause.remedy = keepingTheModel(model, audience);
    changes.push(variable('ANTHROPIC_MODEL', model));
  }
  const upgrade = all.includes(UPGRADE) && upgradeFor(audience);
  if (upgrade) changes.push(UPGRADE);
  // A newer release keeps what a session began with, but a rebuilt history is a new session.
  if (is_rebuilt)
    cause.remedy += ` Or resume Claude Code’s own session instead of rebuilding it${upgrade ? `, on ${upgrade}` : ''}.`;
  else if (upgrade)
    cause.remedy = `Upgrade to ${upgrade}. Without an upgrade: ${uncapitalize(cause.remedy)}`;
  return cause;
}
