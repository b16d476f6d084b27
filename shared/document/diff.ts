// How the renderers mark the parts of a diff.
import { describeDiff } from '../cache/block-diff.ts';
import type { DiffBlock } from './blocks.ts';

export const DIFF_TAGS = { same: 'span', removed: 'del', added: 'ins' } as const;
const MARKS = { same: ['', ''], removed: ['[-', '-]'], added: ['{+', '+}'] };

export function diffHeading({ diff, from, to }: DiffBlock): string {
  return `${describeDiff(diff)}: [-only in ${from}-] {+only in ${to}+}`;
}

export function diffText({ diff }: DiffBlock): string {
  const marked = diff.parts.map(({ change, text }) => MARKS[change].join(text));
  return marked.join('').replace(/\s+/g, ' ');
}
