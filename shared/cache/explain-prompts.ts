// Why a request missed, where both prompts were seen.
import { unique } from '../base/collections.ts';
import type { ModelRequest } from '../requests/request.ts';
import { blocksIn, type Prompt } from '../trace/prompt.ts';
import type { CauseName } from './causes.ts';
import { blocksShownFor, divergencesOf, subjectOf, type Divergence } from './divergence.ts';
import { isInReach } from './rules.ts';

export const LONG_CONTEXT = / \((?:with )?1M context\)|\[1m\]/g;

/**
 * What Claude Code itself puts into a block, and into which kinds. One block can hold several parts,
 * each with a cause of its own.
 */
const PARTS: [name: CauseName, places: string[], pattern: RegExp][] = [
  ['long_context', ['tool', 'instructions', 'context'], LONG_CONTEXT],
  [
    'claude_md',
    ['context'],
    /(?:# claudeMd\n)?Codebase and user instructions.*?(?=\n# (?:userEmail|currentDate|gitStatus)|<\/system-reminder>|$)/gs,
  ],
  ['new_day', ['context'], /Today's date is \S+/g],
  ['git_status', ['instructions', 'context'], /^(?:# gitStatus|gitStatus:).*/gms],
];

/** A cause, with the place that shows it. The texts there hold only what belongs to that cause. */
export interface SeenCause {
  name: CauseName;
  divergence?: Divergence;
}

function withTexts(divergence: Divergence, edit: (text: string) => string): Divergence {
  const [was, is] = [divergence.was, divergence.is].map(
    (block) => block && { ...block, text: block.text && edit(block.text) },
  );
  return { ...divergence, was, is };
}

function isSameWithout(pattern: RegExp, { was, is }: Divergence): boolean {
  if (was?.text === undefined || was.text === is?.text) return false;
  return was.text.replace(pattern, '') === is?.text?.replace(pattern, '');
}

function contextCause(divergence: Divergence, isRebuilt: boolean): CauseName {
  const text = subjectOf(divergence)?.text ?? '';
  if (hooksBehind(divergence).length > 0) return 'hook';
  if (/^(?:<system-reminder>\s*)?<total_tokens>/.test(text)) return 'token_reminder';
  return isRebuilt ? 'missing_context' : 'context';
}

function historyCause(divergence: Divergence, isRebuilt: boolean): CauseName {
  const block = subjectOf(divergence);
  if (block?.label === 'context') return contextCause(divergence, isRebuilt);
  if (block?.kind.endsWith('thinking')) return 'thinking';
  if (block?.kind !== 'tool_use' && block?.kind !== 'tool_result') return 'history';
  if (isSameWithout(/"(?:tool_use_)?id":"[^"]*"/, divergence)) return 'tool_id';
  return block.kind === 'tool_result' && divergence.kind === 'changed'
    ? 'tool_result'
    : 'tool_call';
}

function causeByRole(
  divergence: Divergence,
  request: ModelRequest,
  previous: ModelRequest,
): CauseName {
  const role = subjectOf(divergence)?.role;
  if (role === 'settings') return 'settings';
  if (role === 'tool') return divergence.hasSameTools ? 'tool_order' : 'tools';
  if (isPasted(request, previous)) return 'flattened';
  if (role === 'instructions') return isSameWithout(/\d+/g, divergence) ? 'clock' : 'system';
  return historyCause(divergence, request.session !== previous.session);
}

/** Takes Claude Code's own parts out of a changed block. `rest` is absent if nothing else differs. */
function takeApart(whole: Divergence): { parts: SeenCause[]; rest?: Divergence } {
  const parts: SeenCause[] = [];
  let rest = whole;
  const place = whole.was?.label ?? whole.was?.role ?? '';
  for (const [name, places, pattern] of PARTS) {
    if (!places.includes(place)) continue;
    const own = withTexts(rest, (text) => text.match(pattern)?.join('') ?? '');
    if (own.was?.text === own.is?.text) continue;
    // The suffix is only a word, and needs the text around it.
    parts.push({ name, divergence: name === 'long_context' ? whole : own });
    rest = withTexts(rest, (text) => text.replace(pattern, ''));
  }
  const [was, is] = [rest.was, rest.is].map((block) => block?.text?.replace(/\s/g, ''));
  return parts.length > 0 && was === is ? { parts } : { parts, rest };
}

function causesAt(
  divergence: Divergence,
  request: ModelRequest,
  previous: ModelRequest,
): SeenCause[] {
  const { kind, was } = divergence;
  // A new session gets Claude Code's context anew, whatever has become of its parts.
  const isNewContext = was?.label === 'context' && isPasted(request, previous);
  const { parts, rest } =
    kind === 'changed' && !isNewContext ? takeApart(divergence) : { parts: [], rest: divergence };
  if (!rest) return parts;
  return [...parts, { name: causeByRole(rest, request, previous), divergence: rest }];
}

function withoutDivergence(prompt: Prompt, previous: Prompt): CauseName {
  const blocks = blocksIn(prompt);
  const isFound = prompt.marks.some((mark) => isInReach(blocks, previous.cached_through, mark));
  return isFound || previous.cached_through < 0 ? 'unchanged' : 'beyond_lookback';
}

/** In the prompt's order. Empty unless both prompts were seen. */
export function causesInPrompts(request: ModelRequest, previous: ModelRequest): SeenCause[] {
  const { prompt } = request;
  if (!prompt || !previous.prompt) return [];
  if (prompt.marks.length === 0) return [{ name: 'no_marks' }];
  if (prompt.cached_through < 0) return [{ name: 'below_minimum' }];
  const divergences = divergencesOf(request, previous);
  if (divergences.length === 0) return [{ name: withoutDivergence(prompt, previous.prompt) }];
  const causes: SeenCause[] = [];
  for (const [index, divergence] of divergences.entries()) {
    // Earlier releases kept the text of the first difference only, and a cause rests on its text.
    if (index > 0 && blocksShownFor(divergence).some(({ text }) => text === undefined)) continue;
    causes.push(...causesAt(divergence, request, previous));
    // All that belonged to a message which was left out is gone with it.
    if (divergence.kind === 'missing' && causes.at(-1)?.name === 'history') break;
  }
  return causes;
}

const HOOK_CONTEXT = /(?<=^|>\s*)[\w:-]{1,80}(?= hook (?:additional context|success))/gm;

/** The hooks whose context is in only one of the two blocks, or in both with other words. */
export function hooksBehind(divergence: Divergence | undefined): string[] {
  if (!divergence) return [];
  const [was = [], is = []] = blocksShownFor(divergence).map(({ text = '' }) =>
    text.split('\n').filter((line) => line.includes(' hook ')),
  );
  const differing = [...was, ...is].filter((line) => was.includes(line) !== is.includes(line));
  return unique(differing.join('\n').match(HOOK_CONTEXT) ?? []);
}

/** The MCP servers that have tools in `prompt` and none in `other`. */
export function serversOnlyIn(prompt: Prompt | undefined, other: Prompt | undefined): string[] {
  if (!prompt || !other) return [];
  const known = new Set(blocksIn(other).map(({ server }) => server));
  const servers = blocksIn(prompt).map(({ server }) => server);
  return unique(servers.filter((server) => server !== undefined)).filter((one) => !known.has(one));
}

export function isPasted({ quotes, session }: ModelRequest, previous: ModelRequest): boolean {
  return quotes !== undefined && session !== previous.session;
}
