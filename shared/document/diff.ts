// How the renderers introduce a diff, and mark its parts.
import { capitalize } from '../base/text.ts';
import type { DiffBlock } from './blocks.ts';

export const DIFF_TAGS = { same: 'span', removed: 'del', added: 'ins' } as const;
const MARKS = { same: ['', ''], removed: ['[-', '-]'], added: ['{+', '+}'] };

/** By a block's role. Any other role is that of a message. */
const SUBJECTS: Record<string, string | undefined> = {
  instructions: 'part of the system prompt',
  tool: 'tool',
  settings: 'setting',
};

export function diffHeading({ diff, from, to }: Omit<DiffBlock, 'kind'>): string {
  const subject = SUBJECTS[diff.role] ?? 'message';
  switch (diff.kind) {
    case 'missing':
      return `${capitalize(from)} had this ${subject}, and ${to} does not:`;
    case 'added':
      return `${capitalize(to)} has this ${subject}, and ${from} did not:`;
    case 'moved':
      return `This ${subject} moved between ${from} and ${to}:`;
    case 'changed':
      return `This ${subject} changed between ${from} and ${to}:`;
  }
}

export function diffText({ diff }: DiffBlock): string {
  const marked = diff.parts.map(({ change, text }) => MARKS[change].join(text));
  return marked.join('').replace(/\s+/g, ' ');
}
