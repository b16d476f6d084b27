// Where a prompt first leaves what the request before it had cached.
import type { ModelRequest } from '../requests/request.ts';
import { blocksIn, firstDifference, type Block, type Prompt } from '../trace/prompt.ts';

export interface Divergence {
  position: number;
  /** What happened to the block that stood there, or that stands there now. */
  kind: 'changed' | 'missing' | 'added' | 'moved';
  was: Block | undefined;
  is: Block | undefined;
  /** Whether the earlier prompt's tools are all there, in another order. */
  hasSameTools: boolean;
}

function kindAt(position: number, before: Block[], after: Block[]): Divergence['kind'] {
  const [was, is] = [before[position], after[position]];
  if (!was || !is) return was ? 'missing' : 'added';
  const isAlike = was.role === is.role && was.kind === is.kind && was.label === is.label;
  if (isAlike && before[position + 1] === after[position + 1]) return 'changed';
  const wasComesLater = after.includes(was, position);
  const isCameLater = before.includes(is, position);
  // What the runtime adds after every turn also comes later, without having moved.
  const count = (blocks: Block[]): number => blocks.filter((block) => block === was).length;
  if (isCameLater)
    return wasComesLater && count(after) >= count(before) && was.role !== 'system'
      ? 'moved'
      : 'missing';
  if (isAlike && !wasComesLater) return 'changed';
  return wasComesLater && was.role !== 'system' ? 'added' : 'missing';
}

function compare(previous: Prompt, prompt: Prompt): Divergence | null {
  const [before, after] = [blocksIn(previous), blocksIn(prompt)];
  const position = firstDifference(before, after);
  if (position === null || position > previous.cached_through) return null;
  const tools = (blocks: Block[]): string =>
    blocks
      .flatMap(({ role, digest }) => (role === 'tool' ? digest : []))
      .sort()
      .join();
  return {
    position,
    kind: kindAt(position, before, after),
    was: before[position],
    is: after[position],
    hasSameTools: tools(before) === tools(after),
  };
}

/** Comparing two long prompts is slow, and a run in progress is judged again and again. */
const known = new WeakMap<Prompt, { previous: Prompt; divergence: Divergence | null }>();

/** Null if a prompt was not seen, or if the earlier one's cached part is all there. */
export function divergenceOf(
  { prompt }: Pick<ModelRequest, 'prompt'>,
  previous: ModelRequest | undefined,
): Divergence | null {
  if (!prompt || !previous?.prompt) return null;
  const earlier = known.get(prompt);
  const divergence =
    earlier?.previous === previous.prompt ? earlier.divergence : compare(previous.prompt, prompt);
  known.set(prompt, { previous: previous.prompt, divergence });
  return divergence;
}

/** The blocks whose text explains the difference. */
export function blocksShownFor({ kind, was, is }: Divergence): Block[] {
  const shown = kind === 'changed' ? [was, is] : [kind === 'added' ? is : was];
  return shown.filter((block) => block !== undefined);
}
