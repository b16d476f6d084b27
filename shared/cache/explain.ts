// Why a request missed: from the two prompts where the simulator saw them, else from the wire.
import type { TracedRequest } from '../trace/requests.ts';
import type { SessionSettings } from '../trace/session-settings.ts';
import { causeNamed, type Cause, type CauseName } from './causes.ts';
import {
  LOOKBACK_BLOCKS,
  REMINDER,
  blocksIn,
  firstDifference,
  type Block,
  type Prompt,
} from './prompt.ts';

/** The first block that differs, where that lies in what the earlier request left cached. */
export interface Divergence {
  position: number;
  before: Block[];
  after: Block[];
}

export function divergenceOf(request: TracedRequest, previous: TracedRequest): Divergence | null {
  if (!request.served || !previous.served) return null;
  const [before, after] = [blocksIn(previous.served.prompt), blocksIn(request.served.prompt)];
  const position = firstDifference(before, after);
  return position !== null && position <= previous.served.prompt.cached_through
    ? { position, before, after }
    : null;
}

function isSameWithout(pattern: RegExp, a: Block | undefined, b: Block | undefined): boolean {
  return a?.text.replace(pattern, '') === b?.text.replace(pattern, '');
}

function toolsCause({ before, after }: Divergence): CauseName {
  const sorted = (blocks: Block[]): string =>
    blocks
      .flatMap(({ role, digest }) => (role === 'tool' ? digest : []))
      .sort()
      .join();
  return sorted(before) === sorted(after) ? 'tool_order' : 'tools';
}

function systemCause(was: Block | undefined, is: Block | undefined): CauseName {
  if (isSameWithout(/gitStatus:.*/s, was, is) && was?.text !== is?.text) return 'git_status';
  return isSameWithout(/\d+/g, was, is) && was?.text !== is?.text ? 'clock' : 'system';
}

function historyCause(was: Block | undefined, is: Block | undefined): CauseName {
  const either = (test: (block: Block) => boolean): boolean =>
    [was, is].some((block) => block && test(block));
  if (either(({ text }) => /^(?:<system-reminder>\s*)?<total_tokens>/.test(text)))
    return 'token_reminder';
  if (either(({ role, text }) => role === 'system' || text.startsWith(REMINDER)))
    return 'moved_reminder';
  if (either(({ kind }) => kind === 'thinking' || kind === 'redacted_thinking')) return 'thinking';
  if (either(({ kind }) => kind === 'tool_use'))
    return isSameWithout(/"id":"[^"]*"/, was, is) ? 'tool_id' : 'tool_call';
  return either(({ kind }) => kind === 'tool_result') ? 'tool_result' : 'history';
}

function fromPrompts(request: TracedRequest, previous: TracedRequest, prompt: Prompt): CauseName {
  if (prompt.marks.length === 0) return 'no_marks';
  if (prompt.cached_through < 0) return 'below_minimum';
  const divergence = divergenceOf(request, previous);
  if (!divergence) {
    const last = previous.served?.prompt.cached_through ?? Infinity;
    const isInReach = prompt.marks.some((mark) => mark >= last && mark - last < LOOKBACK_BLOCKS);
    return isInReach ? 'unknown' : 'beyond_lookback';
  }
  const { position, before, after } = divergence;
  const [was, is] = [before[position], after[position]];
  const roles = [was?.role, is?.role];
  if (roles.includes('settings')) return 'settings';
  if (roles.includes('tool')) return toolsCause(divergence);
  if (roles.includes('instructions')) return systemCause(was, is);
  return request.served?.quotes === previous ? 'flattened' : historyCause(was, is);
}

const OPTION_CAUSES: [CauseName, (keyof SessionSettings)[]][] = [
  ['tools', ['tools', 'disallowedTools', 'agents', 'mcpServers']],
  ['system', ['systemPrompt', 'settingSources']],
  ['settings', ['thinking', 'effort', 'fast']],
];

/** Live traffic is never proxied, so only what the client asked for can be compared. */
function fromOptions({ origin }: TracedRequest, previous: TracedRequest): Cause {
  for (const [name, options] of OPTION_CAUSES) {
    const changed = options.filter(
      (option) => origin?.settings[option] !== previous.origin?.settings[option],
    );
    if (changed.length > 0) {
      return {
        ...causeNamed(name),
        message: `The session’s options changed: ${changed.join(', ')}.`,
      };
    }
  }
  return causeNamed('unknown');
}

function modelCause(request: TracedRequest, previous: TracedRequest): CauseName | null {
  const [is, was] = [request.usage.model, previous.usage.model];
  if (is && was && is !== was) return 'model';
  const [isAsked, wasAsked] = [request.origin?.resolved_model, previous.origin?.resolved_model];
  return isAsked && wasAsked && isAsked.endsWith('[1m]') !== wasAsked.endsWith('[1m]')
    ? 'long_context'
    : null;
}

function workOut(request: TracedRequest, previous: TracedRequest): Cause {
  const model = modelCause(request, previous);
  if (!request.served || !previous.served)
    return model ? causeNamed(model) : fromOptions(request, previous);
  const cause = causeNamed(fromPrompts(request, previous, request.served.prompt));
  if (model !== 'long_context') return model ? causeNamed(model) : cause;
  // The suffix only reaches the prompt through a tool's description or the system prompt.
  const isSuffix = cause.code === 'tools_changed' || cause.code === 'system_changed';
  return isSuffix ? { ...causeNamed(model), code: cause.code } : cause;
}

/** Comparing two long prompts is slow, and a run in progress is judged again and again. */
const known = new WeakMap<TracedRequest, { previous: TracedRequest; cause: Cause }>();

export function causeOf(request: TracedRequest, previous: TracedRequest): Cause {
  if (!request.served) return workOut(request, previous);
  const earlier = known.get(request);
  const cause = earlier?.previous === previous ? earlier.cause : workOut(request, previous);
  known.set(request, { previous, cause });
  return cause;
}
