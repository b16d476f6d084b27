// Why a request missed, where both prompts were seen.
import { unique } from '../base/collections.ts';
import type { ModelRequest } from '../requests/request.ts';
import { blocksIn, type Block, type Prompt } from '../trace/prompt.ts';
import type { CauseName } from './causes.ts';
import { blocksShownFor, divergenceOf, type Divergence } from './divergence.ts';
import { isInReach } from './rules.ts';

/** Parts of Claude Code's own context, each of which the user changes in another way. */
const CONTEXT_PARTS: [CauseName, RegExp][] = [
  [
    'claude_md',
    /Codebase and user instructions.*?(?=\n# (?:userEmail|currentDate|gitStatus)|<\/system-reminder>|$)/s,
  ],
  ['new_day', /Today's date is \S+/],
  ['git_status', /gitStatus.*/s],
];

function isSameWithout(pattern: RegExp, { was, is }: Divergence): boolean {
  if (was?.text === undefined || was.text === is?.text) return false;
  return was.text.replace(pattern, '') === is?.text?.replace(pattern, '');
}

function changedPart({ was, is }: Divergence): CauseName | undefined {
  const partOf = (pattern: RegExp, block?: Block): string | undefined =>
    pattern.exec(block?.text ?? '')?.[0];
  return CONTEXT_PARTS.find(([, pattern]) => partOf(pattern, was) !== partOf(pattern, is))?.[0];
}

function systemCause(divergence: Divergence): CauseName {
  if (isSameWithout(/gitStatus:.*/s, divergence)) return 'git_status';
  return isSameWithout(/\d+/g, divergence) ? 'clock' : 'system';
}

function contextCause(divergence: Divergence, block: Block, isRebuilt: boolean): CauseName {
  if (hooksBehind(divergence).length > 0) return 'hook';
  if (/^(?:<system-reminder>\s*)?<total_tokens>/.test(block.text ?? '')) return 'token_reminder';
  return (
    (divergence.kind === 'changed' && changedPart(divergence)) ||
    (isRebuilt ? 'missing_context' : 'context')
  );
}

function historyCause(divergence: Divergence, isRebuilt: boolean): CauseName {
  const block = divergence.kind === 'added' ? divergence.is : divergence.was;
  if (block?.label === 'context') return contextCause(divergence, block, isRebuilt);
  if (block?.kind.endsWith('thinking')) return 'thinking';
  if (block?.kind === 'tool_use')
    return isSameWithout(/"id":"[^"]*"/, divergence) ? 'tool_id' : 'tool_call';
  return block?.kind === 'tool_result' ? 'tool_result' : 'history';
}

function withoutDivergence(prompt: Prompt, previous: Prompt): CauseName {
  const blocks = blocksIn(prompt);
  const isFound = prompt.marks.some((mark) => isInReach(blocks, previous.cached_through, mark));
  return isFound || previous.cached_through < 0 ? 'unchanged' : 'beyond_lookback';
}

/** Undefined unless both prompts were seen. */
export function causeInPrompts(
  request: ModelRequest,
  previous: ModelRequest,
): CauseName | undefined {
  const { prompt } = request;
  if (!prompt || !previous.prompt) return undefined;
  if (prompt.marks.length === 0) return 'no_marks';
  if (prompt.cached_through < 0) return 'below_minimum';
  const divergence = divergenceOf(request, previous);
  if (!divergence) return withoutDivergence(prompt, previous.prompt);
  const roles = [divergence.was?.role, divergence.is?.role];
  if (roles.includes('settings')) return 'settings';
  if (roles.includes('tool')) return divergence.hasSameTools ? 'tool_order' : 'tools';
  if (isPasted(request, previous)) return 'flattened';
  if (roles.includes('instructions')) return systemCause(divergence);
  return historyCause(divergence, request.session !== previous.session);
}

const HOOK_CONTEXT = /(?<=^|>\s*)[\w:-]{1,80}(?= hook (?:additional context|success))/gm;

/** The hooks whose context is in only one of the two blocks, or in both with other words. */
export function hooksBehind(divergence: Divergence | null): string[] {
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
