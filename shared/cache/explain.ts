// Why a request missed, from the best evidence that there is.
import type { ModelRequest } from '../requests/request.ts';
import { RUNTIME_SETUP, changesIn } from '../requests/setup.ts';
import type { Circumstance } from '../trace/events.ts';
import { promptTotal } from '../trace/tokens.ts';
import type { CauseName, Diagnosis } from './causes.ts';
import { divergenceOf } from './divergence.ts';
import { causeInPrompts, hooksBehind, isPasted, serversOnlyIn } from './explain-prompts.ts';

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
  ['tools_listed', 'tools_arrived'],
  ['tool_loaded', 'tool_loaded'],
  ['thinking_began', 'thinking_began'],
  ['thinking', 'thinking_cleared'],
  ['interrupted', 'interrupted'],
];

/** Later models keep the thinking of earlier turns. */
const DROPS_THINKING = /claude-3|haiku-4|sonnet-4(?!-[6-9]\b)|opus-4(?!-[5-9]\b)/;
/** The oldest Claude Code that was seen to ask every model to keep it. */
const FIRST_TO_KEEP_THINKING = '2.1.84';

/** These change what comes before a conversation's first message, or invalidate every message. */
const AT_THE_START: CauseName[] = ['tools_arrived', 'tool_loaded', 'upgrade', 'thinking_began'];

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

function fromServers([request, previous]: Pair): Diagnosis | undefined {
  const arrived = serversOnlyIn(request.prompt, previous.prompt);
  if (arrived.length > 0) return { name: 'server_arrived', evidence: 'prompts', culprits: arrived };
  const left = serversOnlyIn(previous.prompt, request.prompt);
  if (left.length > 0) return { name: 'server_left', evidence: 'prompts', culprits: left };
  return undefined;
}

function fromPrompts(pair: Pair): Diagnosis | undefined {
  const [request, previous] = pair;
  const name = causeInPrompts(request, previous);
  if (!name) return undefined;
  const evidence = 'prompts';
  if (REBUILDING.includes(name) && request.session !== previous.session)
    return { name, evidence, is_rebuilt: true };
  if (name === 'hook')
    return { name, evidence, culprits: hooksBehind(divergenceOf(request, previous)) };
  if (name !== 'tools' && name !== 'system' && name !== 'settings') return { name, evidence };
  // The [1m] suffix and the system prompt also reach the descriptions of Claude Code's own tools.
  const suffix = name !== 'settings' && fromLongContext(pair);
  if (suffix) return { ...suffix, evidence, seen_as: name };
  const option =
    fromOptions(pair, name) ?? (name === 'tools' ? fromOptions(pair, 'system') : undefined);
  if (option) return { ...option, evidence };
  return (name === 'tools' && fromServers(pair)) || { name, evidence };
}

function dropsThinking({ usage, setup }: ModelRequest): boolean {
  const version = setup[RUNTIME_SETUP.version] ?? '0';
  const isOlder = version.localeCompare(FIRST_TO_KEEP_THINKING, 'en', { numeric: true }) < 0;
  return isOlder && DROPS_THINKING.test(usage.model ?? '');
}

/** What happened just before the miss, likeliest first. */
function suspectsIn([request, previous]: Pair): CauseName[] {
  const hasChanged = (name: string): boolean =>
    changesIn(previous.setup, request.setup, [name]).length > 0;
  const suspects: CauseName[] = [];
  if (isPasted(request, previous)) suspects.push('flattened');
  if (hasChanged(RUNTIME_SETUP.tools)) suspects.push('tools_arrived');
  if (hasChanged(RUNTIME_SETUP.version)) suspects.push('upgrade');
  for (const [circumstance, name] of CIRCUMSTANCES) {
    if (circumstance === 'thinking' && !dropsThinking(request)) continue;
    if (request.transcript?.after?.includes(circumstance)) suspects.push(name);
  }
  return suspects;
}

/** The counters rule out suspects, and only then does it count what came first. */
function inferred(pair: Pair, isPastTheStart: boolean): CauseName {
  const [request, previous] = pair;
  const isShorter = (promptTotal(request.usage) ?? Infinity) < Number(previous.cached);
  const possible = suspectsIn(pair).find((name) => {
    if (isPastTheStart && AT_THE_START.includes(name)) return false;
    return !(isShorter && name === 'tool_loaded');
  });
  if (possible) return possible;
  if (isShorter) return 'shortened';
  return isPastTheStart ? 'past_the_start' : 'unknown';
}

/** `first` began the conversation. */
export function diagnose(pair: Pair, first: ModelRequest): Diagnosis {
  const [{ usage, prompt, miss_reason, read }, previous] = pair;
  if (usage.model && previous.usage.model && usage.model !== previous.usage.model)
    return { name: 'model', evidence: prompt ? 'prompts' : 'service' };
  const seen = fromPrompts(pair);
  const said = SERVICE_REASONS[miss_reason?.type ?? ''];
  if (seen && !(said && seen.name === 'unchanged')) return seen;
  if (said) return { name: said, ...fromOptions(pair, said), evidence: 'service' };
  // Whatever reads the whole first prompt has kept its tools, system prompt and settings.
  const isPastTheStart = Number(read) >= (first.cached || Infinity);
  const option = isPastTheStart ? undefined : (fromLongContext(pair) ?? fromOptions(pair));
  return option ?? { name: inferred(pair, isPastTheStart), evidence: 'inferred' };
}
