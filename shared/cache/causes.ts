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
    version: z.string().describe('The first adapter release that fixes it, as --release takes it.'),
  }),
  z
    .object({ type: z.literal('transcript_lines') })
    .describe('Rebuild the lines that Claude Code adds to a transcript.'),
]);
export type RemedyChange = z.infer<typeof remedyChangeSchema>;

export const causeSchema = z.object({
  code: z.enum(CAUSE_CODES),
  label: z.string().describe('The cause in a few words.'),
  message: z.string(),
  remedy: z.string(),
  changes: z.array(remedyChangeSchema).describe('Each entry is one way to apply the fix.'),
  evidence: z
    .enum(['prompts', 'service', 'options', 'inferred'])
    .describe('The evidence for the cause. An inferred cause is only likely.'),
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
    'The cache entry expired during a pause.',
    'The client needs no change. After such a pause, starting a new conversation costs less than continuing a long one.',
  ],
  expired_early: [
    'expired',
    'The cache entry had a five-minute lifetime, and expired during a pause of less than an hour.',
    'A one-hour lifetime would have kept the entry.',
  ],
  off_on_purpose: [
    'caching_off',
    'The session’s options turned caching off on purpose.',
    `Leave DISABLE_PROMPT_CACHING out of ${OPTIONS}.env to use the cache.`,
  ],
  no_marks: [
    'caching_off',
    'The request had no cache breakpoints (cache_control).',
    'Remove DISABLE_PROMPT_CACHING from the client’s environment and from Claude Code’s settings.',
    variable('DISABLE_PROMPT_CACHING', '0'),
  ],
  below_minimum: [
    'below_minimum',
    'The prompt was shorter than the model’s minimum for caching.',
    'No change is needed: a prompt this short is cheap.',
  ],
  beyond_lookback: [
    'beyond_lookback',
    'Twenty or more content blocks were added at once, and the cache looks back no further than that from a breakpoint.',
    'Add fewer blocks between two requests, for example by merging them.',
  ],
  model: [
    'model_changed',
    'The model changed, and each model has its own cache.',
    'Set the same model whenever you open or resume the session.',
  ],
  long_context: [
    'model_changed',
    'The model name lost or gained its [1m] suffix, as happens when a session is resumed, and that changes the prompt.',
    'Set the model explicitly whenever you open or resume the session.',
    UPGRADE,
  ],
  settings: [
    'settings_changed',
    'The thinking, effort, speed or tool choice setting changed, which invalidates the cache.',
    'Pass the same values whenever you open or resume the session.',
  ],
  thinking_began: [
    'settings_changed',
    'Thinking was turned on partway through the conversation, which invalidates the cached messages.',
    'Keep thinking on, or off, for the whole conversation.',
  ],
  tools: [
    'tools_changed',
    'The tool definitions changed. They come first in the prompt, so a change invalidates everything after them.',
    'Offer the same tools, with the same descriptions, for the whole conversation.',
  ],
  tool_order: [
    'tools_changed',
    'The same tools were sent in a different order.',
    'Sort the tools and MCP servers before you offer them.',
  ],
  tools_arrived: [
    'tools_changed',
    'Claude Code’s list of tools changed, as happens when an MCP server connects late.',
    'Wait for the MCP servers to connect before the first prompt, and keep the same servers.',
  ],
  server_arrived: [
    'tools_changed',
    'An MCP server connected after the conversation had begun, which changed the tools at the start of the prompt.',
    'Wait for the server to connect before the first prompt, or leave ENABLE_TOOL_SEARCH on, which adds late tools at the end of the prompt.',
  ],
  server_left: [
    'tools_changed',
    'An MCP server’s tools were no longer offered, which changed the start of the prompt.',
    'Keep the server connected for the whole conversation, and wait for it after a restart.',
  ],
  tool_loaded: [
    'tools_changed',
    'The request came right after a ToolSearch call, which can add a tool at the start of the prompt.',
    'Set ENABLE_TOOL_SEARCH=false to send all tools from the start. This makes the prompt longer.',
    variable('ENABLE_TOOL_SEARCH', 'false'),
  ],
  git_status: [
    'system_changed',
    'Claude Code puts the git status into the prompt, and the status had changed when Claude Code restarted.',
    'Set CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1, or keep one Claude Code process running for the whole conversation.',
    variable('CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS', '1'),
    UPGRADE,
  ],
  claude_md: [
    'history_changed',
    'Claude Code puts CLAUDE.md and memory files before the first message. When it restarted, one of those files had been edited, or different settingSources were loaded.',
    'Keep one Claude Code process running for the whole conversation. Or edit those files only between conversations, and resume with the same settingSources.',
    UPGRADE,
  ],
  new_day: [
    'history_changed',
    'Claude Code puts the date before the first message, and the date had changed when Claude Code restarted.',
    'Keep one Claude Code process running for the whole conversation.',
    UPGRADE,
  ],
  clock: [
    'system_changed',
    'A date, a time or another number in the system prompt changed.',
    'Move that value out of the system prompt, into the newest user message.',
  ],
  system: [
    'system_changed',
    'The system prompt changed.',
    'Keep the system prompt the same for the whole conversation, and put anything that changes into the newest user message.',
  ],
  upgrade: [
    'system_changed',
    'Claude Code was upgraded during the conversation, which changed its tools and system prompt.',
    'No change is needed: each upgrade causes one miss per conversation.',
  ],
  token_reminder: [
    'history_changed',
    'Claude Code adds a reminder of the remaining tokens after each user turn, and the history that was sent is missing that reminder.',
    'Set CLAUDE_CODE_TOTAL_TOKENS_REMINDER=off.',
    variable('CLAUDE_CODE_TOTAL_TOKENS_REMINDER', 'off'),
    LINES,
  ],
  missing_context: [
    'history_changed',
    'The rebuilt history is missing context that Claude Code adds to a conversation, so Claude Code added it again in a different place.',
    'When you rebuild the transcript, keep Claude Code’s "attachment" lines in their original places.',
    LINES,
  ],
  context: [
    'history_changed',
    'The context that Claude Code adds to a conversation, such as its list of skills, moved or changed.',
    'Keep one Claude Code process running for the whole conversation.',
    UPGRADE,
  ],
  hook: [
    'history_changed',
    'Context that a hook had added to the conversation was dropped or changed, as happens when a session is resumed.',
    'Stop the hook from adding context, or keep one Claude Code process running for the whole conversation.',
    UPGRADE,
  ],
  tool_id: [
    'history_changed',
    'A tool call in the rebuilt history has a different id.',
    'Keep the id that the model gave to each tool call.',
  ],
  tool_call: [
    'history_changed',
    'A tool call is missing from the rebuilt history, or was changed.',
    'Keep each tool call exactly as the model made it, including the order of the keys in its input.',
  ],
  tool_result: [
    'history_changed',
    'A tool result in the rebuilt history has a different format or content.',
    'Keep each tool result as it was sent: a list of blocks stays a list, and a string a string.',
  ],
  thinking: [
    'history_changed',
    'A thinking block was left out of the history, or changed.',
    'Keep each thinking block, with its signature.',
  ],
  thinking_cleared: [
    'history_changed',
    'A new prompt followed a turn with thinking, and older models then drop that thinking from the history.',
    'Use a current Claude Code, or a model that keeps its thinking: Opus 4.5, Sonnet 4.6 or later.',
  ],
  interrupted: [
    'history_changed',
    'The request came right after an interruption, which can change how the history is sent.',
    'The client needs no change. Rehearse the same steps to see whether the prompt changes.',
  ],
  flattened: [
    'history_changed',
    'The client pasted the history as text into one new message.',
    'Rebuild the history as separate messages in a session transcript.',
  ],
  history: [
    'history_changed',
    'An earlier message changed.',
    'Append to the history, and never edit earlier messages.',
  ],
  shortened: [
    'history_changed',
    'The prompt was shorter than the cached one, so something was removed from the history, the tools or the system prompt.',
    'Append to the history, and never remove anything. This also happens after a rewind, or when Claude Code clears old tool results.',
  ],
  past_the_start: [
    'history_changed',
    'The start of the conversation was read from the cache, so the tools and system prompt were unchanged and a later message changed.',
    'Repeat the same steps in a watch, which shows the message that changed.',
  ],
  unchanged: [
    'unknown',
    'The prompt began with everything that had been cached, so by Anthropic’s published rules it should have hit the cache.',
    'The client needs no change. If the miss happens again, report it to Anthropic.',
  ],
  unknown: [
    'unknown',
    'The recorded data does not show why the cache was missed.',
    'Repeat the conversation in a watch, which compares the prompts block by block.',
  ],
} satisfies Record<string, Entry>;

export type CauseName = keyof typeof CAUSES;

const CODE_LABELS: Record<Cause['code'], string> = {
  model_changed: 'model changed',
  settings_changed: 'settings changed',
  tools_changed: 'tools changed',
  system_changed: 'system prompt changed',
  history_changed: 'history changed',
  beyond_lookback: 'too many new blocks',
  below_minimum: 'too short to cache',
  caching_off: 'caching off',
  expired: 'cache expired',
  unknown: 'cause unknown',
};

/** The causes that a few words can tell apart from the others of their code. */
const LABELS: Partial<Record<CauseName, string>> = {
  off_on_purpose: 'caching off, as intended',
  long_context: 'model name changed on resume',
  thinking_began: 'thinking turned on',
  tool_order: 'tools reordered',
  server_arrived: 'MCP server connected late',
  server_left: 'MCP server disconnected',
  git_status: 'git status changed',
  claude_md: 'CLAUDE.md changed',
  new_day: 'date changed',
  upgrade: 'Claude Code upgraded',
  token_reminder: 'token reminder missing',
  missing_context: 'context missing',
  hook: 'hook context changed',
  flattened: 'history pasted as text',
};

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
  return `When you resume a session, set ${modelSetting(route)} to the model that the session began with, including any suffix: here ${model}. Setting ANTHROPIC_MODEL=${model} also works, but overrides the model of every user who chose a different one.`;
}

export function describeDiagnosis(diagnosis: Diagnosis, audience: Audience): Cause {
  const { name, evidence, options, model, culprits, is_rebuilt, seen_as = name } = diagnosis;
  const [code, message, remedy, ...all]: Entry = CAUSES[name];
  const label = LABELS[name] ?? CODE_LABELS[code];
  const changes = all.filter((change) => change !== UPGRADE);
  const cause = { code: CAUSES[seen_as][0], label, message, remedy, changes, evidence };
  if (options) {
    cause.message = `These session options changed: ${options.join(', ')}.`;
    cause.remedy = `Pass the same ${options.join(', ')} whenever you open or resume the session.`;
  }
  if (culprits)
    cause.message += ` This concerns ${culprits.map((one) => `“${one}”`).join(' and ')}.`;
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
    cause.remedy = `Upgrade to ${upgrade}. If you cannot upgrade: ${uncapitalize(cause.remedy)}`;
  return cause;
}
