import { compare } from 'semver';
import { alwaysThinks } from '../base/models.ts';
import type { ThreadOptions } from './options.ts';

export const CACHE_POLICIES = ['runtime', 'off'] as const;

export type CachePolicy = (typeof CACHE_POLICIES)[number];

/** What keeps a case to one request. */
export const GUARDS = {
  options: {
    tools: [],
    settingSources: [],
    strictMcpConfig: true,
    // Newer runtimes otherwise send a second, uncounted, full-context request.
    promptSuggestions: false,
    // The runtime's own end to a tool loop, which holds even while the console is paused.
    maxTurns: 1,
  },
  env: {
    CLAUDE_CODE_MAX_RETRIES: '0',
    CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: '1',
    CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK: '1',
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
    ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
    // A summary of a long thread would be one more request, and another conversation.
    DISABLE_AUTO_COMPACT: '1',
    // Newer runtimes otherwise keep a thread's tools out of the prompt, behind a search.
    ENABLE_TOOL_SEARCH: 'false',
  },
} as const;

export const OUTPUT_VARIABLE = 'CLAUDE_CODE_MAX_OUTPUT_TOKENS';

/** Thinking counts against the limit. */
const OUTPUT_TOKENS = { answer: 128, thinking: 4_096 };

export const THINKING_OFF = 'thinking={"type":"disabled"}';

/** What decides a session's options, beside the guards. */
export interface SessionShape {
  model: string;
  options?: ThreadOptions;
  /** The adapter's version, once it is known. */
  release?: string | null;
}

export function thinkingOf({
  model,
  options,
}: SessionShape): NonNullable<ThreadOptions['thinking']> {
  const { thinking = { type: 'disabled' } } = options ?? {};
  return thinking.type === 'disabled' && alwaysThinks(model) ? { type: 'adaptive' } : thinking;
}

export function outputLimitOf(shape: SessionShape): number {
  const { type, budgetTokens = OUTPUT_TOKENS.thinking } = thinkingOf(shape);
  const room = type === 'disabled' ? 0 : budgetTokens;
  return shape.options?.max_tokens ?? room + OUTPUT_TOKENS.answer;
}

/** Early releases switch to their default model, whatever the options say. */
function defaultModelOf({ model, release }: SessionShape): Record<string, string> {
  if (!release || compare(release, '0.45.0') >= 0 || !model.startsWith('claude-')) return {};
  return { ANTHROPIC_DEFAULT_OPUS_MODEL: model, ANTHROPIC_DEFAULT_SONNET_MODEL: model };
}

function optionsOf(shape: SessionShape): { options: object; env: Record<string, string> } {
  const { effort, env } = shape.options ?? {};
  return {
    options: { ...GUARDS.options, thinking: thinkingOf(shape), ...(effort && { effort }) },
    env: {
      ...defaultModelOf(shape),
      ...env,
      [OUTPUT_VARIABLE]: String(outputLimitOf(shape)),
      ...GUARDS.env,
    },
  };
}

/** An untitled session costs one more model request, to name it, which no usage event shows. */
export const SESSION_TITLE = 'ACP Qualify';

/** The options of every session, as a report lists them. */
export function listedOptions(shape: SessionShape): string[] {
  const { options, env } = optionsOf(shape);
  return [
    ...Object.entries(options).map(([name, value]) => `${name}=${JSON.stringify(value)}`),
    ...(shape.options?.preset ? ['systemPrompt=claude_code'] : []),
    ...Object.entries(env).map(([name, value]) => `${name}=${value}`),
  ];
}

export interface SessionChoices extends SessionShape {
  policy: CachePolicy;
  systemPrompt: string;
  /** Variables that the operator's configuration would set despite `settingSources`. */
  overridden: string[];
  env?: Record<string, string>;
  /** How the runtime reaches the thread's tools. */
  tools?: { mcpServers: object; env: Record<string, string> };
}

export function blanked(variables: string[]): Record<string, string> {
  return Object.fromEntries(variables.map((name) => [name, '']));
}

/** The `_meta` of a session request. */
export function sessionMeta(choices: SessionChoices): Record<string, unknown> {
  const { model, policy, systemPrompt, overridden, tools } = choices;
  const { options, env: variables } = optionsOf(choices);
  const env = {
    ...variables,
    ...tools?.env,
    ...choices.env,
    ...(policy === 'off' && { DISABLE_PROMPT_CACHING: '1' }),
  };
  const settings =
    overridden.length > 0 ? { settings: { env: { ...blanked(overridden), ...env } } } : {};
  return {
    systemPrompt: choices.options?.preset ? { append: systemPrompt } : systemPrompt,
    claudeCode: {
      emitRawSDKMessages: true,
      options: { model, title: SESSION_TITLE, ...options, ...tools, env, ...settings },
    },
  };
}

/** For an agent that may be claude-agent-acp in disguise. Any other ignores it. */
export const PROBE_META = {
  claudeCode: {
    emitRawSDKMessages: true,
    options: { title: SESSION_TITLE, promptSuggestions: false },
  },
};

/** What the first release's runs and recordings had, which did not store it. */
export const FIRST_RELEASE = {
  pin: { adapter: '0.76.0', claude_code: '2.1.257' },
  session_options: [
    'tools=[]',
    'settingSources=[]',
    'strictMcpConfig=true',
    'thinking={"type":"disabled"}',
    'promptSuggestions=false',
    'CLAUDE_CODE_MAX_OUTPUT_TOKENS=128',
    'CLAUDE_CODE_MAX_RETRIES=0',
    'CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK=1',
    'CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK=1',
    'CLAUDE_CODE_DISABLE_AUTO_MEMORY=1',
    'ENABLE_CLAUDEAI_MCP_SERVERS=false',
  ],
};
