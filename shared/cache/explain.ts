// Why a request missed, from the best evidence that there is.
import type { ModelRequest } from '../requests/request.ts';
import { RUNTIME_SETUP, changesIn } from '../requests/setup.ts';
import type { Circumstance } from '../trace/events.ts';
import { promptTotal } from '../trace/tokens.ts';
import type { CauseName, Diagnosis } from './causes.ts';
import { divergencesOf, type Divergence } from './divergence.ts';
import {
  LONG_CONTEXT,
  causesInPrompts,
  hooksBehind,
  isPasted,
  serversOnlyIn,
  type SeenCause,
} from './explain-prompts.ts';
import { isOlder } from './routes.ts';

export interface Explanation {
  diagnosis: Diagnosis;
  /** Absent where the prompts were not seen, or do not differ. */
  divergence?: Divergence;
}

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
const REBUILDING: CauseName[] = [
  'token_reminder',
  'missing_context',
  'flattened',
  'git_status',
  'claude_md',
  'new_day',
];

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

/** The name that the model had, where only the prompts show its suffix. */
function modelBehind({ was }: Divergence, { usage }: ModelRequest): string | undefined {
  const suffix = was?.text?.match(LONG_CONTEXT) ? '[1m]' : '';
  return usage.model === null ? undefined : usage.model + suffix;
}

function fromPrompts(pair: Pair, { name, divergence }: SeenCause): Diagnosis {
  const [request, previous] = pair;
  const evidence = 'prompts';
  const isRebuilt = request.session !== previous.session && !request.origin?.session.forked_from;
  if (isRebuilt && REBUILDING.includes(name)) return { name, evidence, is_rebuilt: true };
  if (name === 'hook') return { name, evidence, culprits: hooksBehind(divergence) };
  if (name === 'long_context' && divergence) {
    const model = fromLongContext(pair)?.model ?? modelBehind(divergence, previous);
    return { name, evidence, model, seen_as: divergence.was?.role === 'tool' ? 'tools' : 'system' };
  }
  if (name !== 'tools' && name !== 'system' && name !== 'settings') return { name, evidence };
  // The system prompt also reaches the descriptions of Claude Code's own tools.
  const option =
    fromOptions(pair, name) ?? (name === 'tools' ? fromOptions(pair, 'system') : undefined);
  if (option) return { ...option, evidence };
  return (name === 'tools' && fromServers(pair)) || { name, evidence };
}

/** Each cause once, at the first place that shows it. */
function seenInPrompts(pair: Pair): Explanation[] {
  const explanations = new Map<string, Explanation>();
  for (const seen of causesInPrompts(...pair)) {
    const diagnosis = fromPrompts(pair, seen);
    const key = JSON.stringify([diagnosis.name, diagnosis.culprits]);
    if (!explanations.has(key)) explanations.set(key, { diagnosis, divergence: seen.divergence });
  }
  return [...explanations.values()];
}

function dropsThinking({ usage, setup }: ModelRequest): boolean {
  const version = setup[RUNTIME_SETUP.version] ?? '0';
  return isOlder(version, FIRST_TO_KEEP_THINKING) && DROPS_THINKING.test(usage.model ?? '');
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

function withoutPrompts(pair: Pair, first: ModelRequest): Diagnosis {
  const [{ miss_reason, read }] = pair;
  const said = SERVICE_REASONS[miss_reason?.type ?? ''];
  if (said) return { name: said, ...fromOptions(pair, said), evidence: 'service' };
  // Whatever reads the whole first prompt has kept its tools, system prompt and settings.
  const isPastTheStart = Number(read) >= (first.cached || Infinity);
  const option = isPastTheStart ? undefined : (fromLongContext(pair) ?? fromOptions(pair));
  return option ?? { name: inferred(pair, isPastTheStart), evidence: 'inferred' };
}

/** Every cause of a miss, in the prompt's order. `first` began the conversation. */
export function explain(pair: Pair, first: ModelRequest): Explanation[] {
  const [request, previous] = pair;
  const { usage, prompt, miss_reason } = request;
  // All else that differs may follow from the model.
  if (usage.model && previous.usage.model && usage.model !== previous.usage.model) {
    const evidence = prompt ? 'prompts' : 'service';
    const [divergence] = divergencesOf(request, previous);
    return [{ diagnosis: { name: 'model', evidence }, divergence }];
  }
  const seen = seenInPrompts(pair);
  const hasServiceReason = SERVICE_REASONS[miss_reason?.type ?? ''] !== undefined;
  const isExplained = seen.some(
    ({ diagnosis }) => diagnosis.name !== 'unchanged' || !hasServiceReason,
  );
  return isExplained ? seen : [{ diagnosis: withoutPrompts(pair, first) }];
}
