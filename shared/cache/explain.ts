// Why a request missed, from the best evidence that there is.
import type { ModelRequest } from '../requests/request.ts';
import { RUNTIME_SETUP, changesIn } from '../requests/setup.ts';
import type { Circumstance } from '../trace/events.ts';
import type { CauseName, Diagnosis } from './causes.ts';
import { causeInPrompts, isPasted } from './explain-prompts.ts';

const SERVICE_REASONS: Record<string, CauseName | undefined> = {
  model_changed: 'model',
  system_changed: 'system',
  tools_changed: 'tools',
  messages_changed: 'history',
};

const OPTION_CAUSES: [CauseName, string[]][] = [
  ['tools', ['tools', 'disallowedTools', 'agents', 'mcpServers']],
  ['system', ['systemPrompt', 'settingSources']],
  ['settings', ['thinking', 'effort', 'fast']],
];

const CIRCUMSTANCES: [Circumstance, CauseName][] = [
  ['tool_loaded', 'tool_loaded'],
  ['thinking', 'thinking_cleared'],
  ['interrupted', 'interrupted'],
];

/** Later models keep the thinking of earlier turns. */
const DROPS_THINKING = /claude-3|haiku-4|sonnet-4(?!-[6-9]\b)|opus-4(?!-[5-9]\b)/;

/** A client that rebuilds its history can leave that to Claude Code instead. */
const REBUILDING: CauseName[] = ['token_reminder', 'missing_context', 'flattened'];

type Pair = [request: ModelRequest, previous: ModelRequest];

function fromOptions([request, previous]: Pair, only?: CauseName): Diagnosis | undefined {
  for (const [name, endings] of OPTION_CAUSES) {
    if (only && only !== name) continue;
    const options = changesIn(previous.setup, request.setup, endings);
    if (options.length > 0) return { name, evidence: 'options', options };
  }
  return undefined;
}

function fromLongContext([request, previous]: Pair): Diagnosis | undefined {
  const [is, was] = [request, previous].map(({ setup }) => setup[RUNTIME_SETUP.model]);
  if (!is || !was || is.endsWith('[1m]') === was.endsWith('[1m]')) return undefined;
  return { name: 'long_context', evidence: 'options', model: was };
}

function fromPrompts(pair: Pair): Diagnosis | undefined {
  const [request, previous] = pair;
  const name = causeInPrompts(request, previous);
  if (!name) return undefined;
  const evidence = 'prompts';
  if (REBUILDING.includes(name) && request.session !== previous.session)
    return { name, evidence, is_rebuilt: true };
  if (name !== 'tools' && name !== 'system' && name !== 'settings') return { name, evidence };
  // The [1m] suffix and the system prompt also reach the descriptions of Claude Code's own tools.
  const suffix = name !== 'settings' && fromLongContext(pair);
  if (suffix) return { ...suffix, evidence, seen_as: name };
  const option =
    fromOptions(pair, name) ?? (name === 'tools' ? fromOptions(pair, 'system') : undefined);
  return { name, ...option, evidence };
}

function inferred([request, previous]: Pair, first: ModelRequest): CauseName {
  const hasChanged = (name: string): boolean =>
    changesIn(previous.setup, request.setup, [name]).length > 0;
  if (isPasted(request, previous)) return 'flattened';
  if (hasChanged(RUNTIME_SETUP.tools)) return 'tools_arrived';
  if (hasChanged(RUNTIME_SETUP.version)) return 'upgrade';
  const applies = (circumstance: Circumstance): boolean | undefined =>
    request.transcript?.after?.includes(circumstance) &&
    (circumstance !== 'thinking' || DROPS_THINKING.test(request.usage.model ?? ''));
  const isPastTheStart = Number(request.read) >= (first.cached || Infinity);
  return (
    CIRCUMSTANCES.find(([circumstance]) => applies(circumstance))?.[1] ??
    (isPastTheStart ? 'past_the_start' : 'unknown')
  );
}

/** `first` began the conversation. */
export function diagnose(pair: Pair, first: ModelRequest): Diagnosis {
  const [{ usage, prompt, miss_reason }, previous] = pair;
  if (usage.model && previous.usage.model && usage.model !== previous.usage.model)
    return { name: 'model', evidence: prompt ? 'prompts' : 'service' };
  const seen = fromPrompts(pair);
  const said = SERVICE_REASONS[miss_reason?.type ?? ''];
  if (seen && !(said && seen.name === 'unchanged')) return seen;
  if (said) return { name: said, ...fromOptions(pair, said), evidence: 'service' };
  return (
    fromLongContext(pair) ??
    fromOptions(pair) ?? { name: inferred(pair, first), evidence: 'inferred' }
  );
}
