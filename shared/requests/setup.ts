// What shapes a prompt, for where the prompt itself was not seen.
import type { ClientMessage } from '../trace/kept-client.ts';

/** Words and fingerprints, by the name under which the client knows each: an option's whole path. */
export type Setup = Record<string, string | undefined>;

export const OPTIONS = '_meta.claudeCode.options';
const CACHING_SWITCH = `${OPTIONS}.env.DISABLE_PROMPT_CACHING`;

/** What the runtime says of itself, and no option. */
export const RUNTIME_SETUP = {
  model: 'resolved model',
  tools: 'offered tools',
  version: 'version',
};

type Params = NonNullable<ClientMessage['params']>;

export function openingSetup({ mcpServers, _meta }: Params): Setup {
  const { env, ...options } = _meta?.claudeCode?.options ?? {};
  const given = Object.entries(options).map(([name, value]) => [
    `${OPTIONS}.${name}`,
    JSON.stringify(value),
  ]);
  return {
    ...Object.fromEntries(given),
    mcpServers: JSON.stringify(mcpServers),
    '_meta.systemPrompt': _meta?.systemPrompt,
    [CACHING_SWITCH]: env?.DISABLE_PROMPT_CACHING ?? undefined,
  };
}

export function changedSetup(setup: Setup, { configId, value, modelId }: Params): Setup {
  if (modelId) return { ...setup, model: modelId };
  const name = ['model', 'effort', 'fast'].find((one) => one === configId);
  return name && value ? { ...setup, [name]: value } : setup;
}

export function turnsCachingOff(setup: Setup): boolean {
  return /^(?:1|true|yes|on)$/i.test(setup[CACHING_SWITCH] ?? '');
}

/** The whole names of those that differ, among the ones that end in one of `endings`. */
export function changesIn(before: Setup, after: Setup, endings: string[]): string[] {
  return Object.keys({ ...before, ...after }).filter(
    (name) => before[name] !== after[name] && endings.includes(name.split('.').at(-1) ?? ''),
  );
}
