import { diffWordsWithSpace } from 'diff';
import { MARKER } from '../scrub.ts';
import { truncate } from '../text.ts';
import { firstDifference, type Block } from './prompt.ts';

const CONTEXT = 80;
const EXCERPT = 600;

export interface DiffPart {
  change: 'same' | 'removed' | 'added';
  text: string;
}

export interface BlockDiff {
  position: number;
  parts: DiffPart[];
}

const VISIBLE: Record<string, string> = { '\n': '↵\n', '\t': '→', ' ': '·' };

/** Texts that are equal as stored differed in an identifier, or in a character that was dropped. */
function hiddenDifference(text: string): DiffPart[] {
  const at = Math.max(0, text.search(MARKER));
  const before = at > CONTEXT ? `…${text.slice(at - CONTEXT, at)}` : text.slice(0, at);
  const what = MARKER.test(text) ? 'an identifier' : 'an invisible character';
  return [
    { change: 'same', text: before },
    { change: 'removed', text: `(${what}, which is not stored)` },
    { change: 'added', text: '(another)' },
    { change: 'same', text: truncate(text.slice(at), CONTEXT) },
  ];
}

/** The text around the first change. An excerpt keeps the cost the same for a block of any size. */
export function diffTexts(a: string, b: string): DiffPart[] {
  if (a === b) return a ? hiddenDifference(a) : [];
  let same = 0;
  while (same < a.length && a[same] === b[same]) same += 1;
  const start = Math.max(0, same - CONTEXT);
  const excerpt = (text: string): string =>
    `${start > 0 ? '…' : ''}${text.slice(start, start + EXCERPT)}${text.length > start + EXCERPT ? '…' : ''}`;
  return diffWordsWithSpace(excerpt(a), excerpt(b)).map(({ added, removed, value }) => {
    const change = added ? 'added' : removed ? 'removed' : 'same';
    const isUnseen = change !== 'same' && !value.trim();
    return {
      change,
      text: isUnseen ? value.replace(/\s/g, (space) => VISIBLE[space] ?? '␣') : value,
    };
  });
}

type Shown = Pick<Block, 'role' | 'digest' | 'text'>;

/** Where two prompts first differ. Null if they are the same. */
export function diffPrompts(before: Shown[], after: Shown[]): BlockDiff | null {
  const position = firstDifference(before, after);
  if (position === null) return null;
  const [was = '', is = ''] = [before[position], after[position]].map(
    (block) => block && `${block.role}: ${block.text}`,
  );
  // Blocks of different roles are different things, and words that they share mean nothing.
  const isAlike = before[position]?.role === after[position]?.role;
  return {
    position,
    parts: isAlike ? diffTexts(was, is) : [...diffTexts(was, ''), ...diffTexts('', is)],
  };
}
