// The places in which a prompt leaves what the request before it had cached.
import type { ModelRequest } from '../requests/request.ts';
import { blocksIn, sectionOf, type Block, type Prompt } from '../trace/prompt.ts';

/** For each section. One that differs in more places only repeats the same causes. */
const MOST_DIVERGENCES = 40;

export interface Divergence {
  /** In the earlier prompt. */
  position: number;
  /** What happened to the block that stood there, or that stands there now. */
  kind: 'changed' | 'missing' | 'added' | 'moved';
  was: Block | undefined;
  is: Block | undefined;
  /** Whether the earlier prompt's tools are all there, in another order. */
  hasSameTools: boolean;
}

/** Each list is the rest of one section, from the first block that differs. */
function kindOf(before: Block[], after: Block[]): Divergence['kind'] {
  const [was] = before;
  const [is] = after;
  if (!was || !is) return was ? 'missing' : 'added';
  const isAlike = was.role === is.role && was.kind === is.kind && was.label === is.label;
  if (isAlike && before[1] === after[1]) return 'changed';
  const earlier = new Set(before);
  // What Claude Code adds after every turn also comes later, without having moved.
  const comesLater = after.includes(was) && was.role !== 'system';
  const isNextInCommon = after.find((block) => earlier.has(block)) === was;
  if (comesLater && isNextInCommon) return 'added';
  const count = (blocks: Block[]): number => blocks.filter((block) => block === was).length;
  if (comesLater) return count(after) >= count(before) ? 'moved' : 'missing';
  return isAlike && !earlier.has(is) && !after.includes(was) ? 'changed' : 'missing';
}

/** `start` is the position of the section's first block. What follows the last message is the new turn. */
function* walk(
  before: Block[],
  after: Block[],
  start: number,
  isLast: boolean,
): Generator<Omit<Divergence, 'hasSameTools'>> {
  let old = 0;
  let now = 0;
  while (old < before.length || (!isLast && now < after.length)) {
    const was = before[old];
    const is = after[now];
    const kind = was === is ? null : kindOf(before.slice(old), after.slice(now));
    if (kind) yield { position: start + old, kind, was, is };
    if (kind !== 'added') old += 1;
    if (kind !== 'missing' && kind !== 'moved') now += 1;
  }
}

function toolsAmong(blocks: Block[] = []): string {
  return blocks
    .map(({ digest }) => digest)
    .sort()
    .join();
}

function compare(previous: Prompt, prompt: Prompt): Divergence[] {
  const before = Object.groupBy(blocksIn(previous), sectionOf);
  const after = Object.groupBy(blocksIn(prompt), sectionOf);
  const hasSameTools = toolsAmong(before.tool) === toolsAmong(after.tool);
  const found: Divergence[] = [];
  let start = 0;
  for (const section of ['settings', 'tool', 'instructions', 'messages'] as const) {
    const blocks = before[section] ?? [];
    const most = found.length + MOST_DIVERGENCES;
    for (const place of walk(blocks, after[section] ?? [], start, section === 'messages')) {
      if (place.position > previous.cached_through) return found;
      if (found.push({ ...place, hasSameTools }) === most) break;
    }
    start += blocks.length;
  }
  return found;
}

/** Comparing two long prompts is slow, and a run in progress is judged again and again. */
const known = new WeakMap<Prompt, { previous: Prompt; divergences: Divergence[] }>();

/** In the prompt's order. Empty if a prompt was not seen, or if the earlier one's cached part is all there. */
export function divergencesOf(
  { prompt }: Pick<ModelRequest, 'prompt'>,
  previous: ModelRequest | undefined,
): Divergence[] {
  if (!prompt || !previous?.prompt) return [];
  const earlier = known.get(prompt);
  const divergences =
    earlier?.previous === previous.prompt ? earlier.divergences : compare(previous.prompt, prompt);
  known.set(prompt, { previous: previous.prompt, divergences });
  return divergences;
}

/** The block that the difference is about. */
export function subjectOf({ kind, was, is }: Divergence): Block | undefined {
  return kind === 'added' ? is : was;
}

/** The blocks whose text explains the difference. */
export function blocksShownFor(divergence: Divergence): Block[] {
  const { kind, was, is } = divergence;
  const shown = kind === 'changed' ? [was, is] : [subjectOf(divergence)];
  return shown.filter((block) => block !== undefined);
}
