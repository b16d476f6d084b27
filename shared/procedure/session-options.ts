import type { CachePolicy } from './cases.ts';

const OPTIONS = {
  tools: [],
  settingSources: [],
  strictMcpConfig: true,
  thinking: { type: 'disabled' },
  // Newer runtimes otherwise send a second, uncounted, full-context request.
  promptSuggestions: false,
  // The runtime's own end to a tool loop, which holds even while the console is paused.
  maxTurns: 1,
} as const;

const ENVIRONMENT = {
  CLAUDE_CODE_MAX_OUTPUT_TOKENS: '128',
  CLAUDE_CODE_MAX_RETRIES: '0',
  CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: '1',
  CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
} as const;

/** An untitled session costs one more model request, to name it, which no usage event shows. */
export const SESSION_TITLE = 'ACP Qualify';

/** The options of every session, as a report lists them. */
export const LISTED_OPTIONS: string[] = [
  ...Object.entries(OPTIONS).map(([name, value]) => `${name}=${JSON.stringify(value)}`),
  ...Object.entries(ENVIRONMENT).map(([name, value]) => `${name}=${value}`),
];

export interface SessionChoices {
  model: string;
  policy: CachePolicy;
  systemPrompt: string;
  /** Variables that the operator's configuration would set despite `settingSources`. */
  overridden: string[];
}

export function blanked(variables: string[]): Record<string, string> {
  return Object.fromEntries(variables.map((name) => [name, '']));
}

/** The `_meta` of a session request. */
export function sessionMeta({
  model,
  policy,
  systemPrompt,
  overridden,
}: SessionChoices): Record<string, unknown> {
  const env = { ...ENVIRONMENT, ...(policy === 'off' && { DISABLE_PROMPT_CACHING: '1' }) };
  const settings =
    overridden.length > 0 ? { settings: { env: { ...blanked(overridden), ...env } } } : {};
  return {
    systemPrompt,
    claudeCode: {
      emitRawSDKMessages: true,
      options: { model, title: SESSION_TITLE, ...OPTIONS, env, ...settings },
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
