// Why a request missed, from the best evidence that there is.
import type { ModelRequest } from '../requests/request.ts';
import { OPTIONS, RUNTIME_SETUP, changesIn } from '../requests/setup.ts';
import type { Circumstance } from '../trace/events.ts';
import { STABLE_RESUME, causeNamed, variable, type Cause, type CauseName } from './causes.ts';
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

function fromOptions([request, previous]: Pair, only?: CauseName): Cause | undefined {
  for (const [name, options] of OPTION_CAUSES) {
    const changed = changesIn(previous.setup, request.setup, options).join(', ');
    if (!changed || (only && only !== name)) continue;
    return {
      ...causeNamed(name, 'options'),
      message: `The session was not set up as before: ${changed}.`,
      remedy: `Give the same ${changed} whenever you open or resume the session.`,
    };
  }
  return undefined;
}

function longContextCause([request, previous]: Pair): Cause | undefined {
  const [is, was] = [request, previous].map(({ setup }) => setup[RUNTIME_SETUP.model]);
  if (!is || !was || is.endsWith('[1m]') === was.endsWith('[1m]')) return undefined;
  return {
    ...causeNamed('long_context', 'options'),
    remedy: `Name the model in every session: set ${OPTIONS}.model to ${was}, or ANTHROPIC_MODEL=${was}. Adapter 0.77.0 and later keep it.`,
    changes: [variable('ANTHROPIC_MODEL', was), STABLE_RESUME],
  };
}

function fromPrompts(pair: Pair): Cause | undefined {
  const [request, previous] = pair;
  const name = causeInPrompts(request, previous);
  if (!name) return undefined;
  const cause = causeNamed(name);
  if (REBUILDING.includes(name) && request.session !== previous.session)
    return {
      ...cause,
      remedy: `${cause.remedy} Or resume Claude Code’s own session instead of rebuilding it.`,
    };
  if (name !== 'tools' && name !== 'system' && name !== 'settings') return cause;
  // The [1m] suffix and the system prompt also reach the descriptions of Claude Code's own tools.
  const suffix = name !== 'settings' && longContextCause(pair);
  const option =
    fromOptions(pair, name) ?? (name === 'tools' ? fromOptions(pair, 'system') : undefined);
  return { ...(suffix ? { ...suffix, code: cause.code } : (option ?? cause)), evidence: 'prompts' };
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
export function causeOf(pair: Pair, first: ModelRequest): Cause {
  const [{ usage, prompt, miss_reason }, previous] = pair;
  if (usage.model && previous.usage.model && usage.model !== previous.usage.model)
    return causeNamed('model', prompt ? 'prompts' : 'service');
  const seen = fromPrompts(pair);
  const said = SERVICE_REASONS[miss_reason?.type ?? ''];
  if (seen && !(said && seen.code === 'unknown')) return seen;
  if (said) return { ...(fromOptions(pair, said) ?? causeNamed(said)), evidence: 'service' };
  return (
    longContextCause(pair) ?? fromOptions(pair) ?? causeNamed(inferred(pair, first), 'inferred')
  );
}
