// What a client has asked of a session, as far as it shapes the prompt.
import type { ClientMessage } from './kept-client.ts';

/** By the name under which the client knows it. Each is a word or a fingerprint. */
export type SessionSettings = Partial<
  Record<
    | 'model'
    | 'systemPrompt'
    | 'tools'
    | 'disallowedTools'
    | 'agents'
    | 'mcpServers'
    | 'thinking'
    | 'effort'
    | 'fast'
    | 'settingSources',
    string
  >
> & { is_caching_off?: boolean };

type Params = NonNullable<ClientMessage['params']>;

export function openingSettings({ mcpServers, _meta }: Params): SessionSettings {
  const { env, model, ...options } = _meta?.claudeCode?.options ?? {};
  return {
    ...options,
    model: model ?? undefined,
    systemPrompt: options.systemPrompt ?? _meta?.systemPrompt,
    mcpServers: [mcpServers, options.mcpServers].join(),
    is_caching_off: /^(?:1|true|yes|on)$/i.test(env?.DISABLE_PROMPT_CACHING ?? ''),
  };
}

export function changedSettings(
  settings: SessionSettings,
  { configId, value, modelId }: Params,
): SessionSettings {
  if (modelId) return { ...settings, model: modelId };
  const name = (['model', 'effort', 'fast'] as const).find((one) => one === configId);
  return name && value ? { ...settings, [name]: value } : settings;
}
