import { diffWordsWithSpace } from 'diff';
import { firstDifference } from './diagnosis.ts';
import type { CaseLog, Run } from './record.ts';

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

/** What is stored of a case and never exported. */
export interface CaseInternals {
  answer: string | null;
  log: CaseLog | null;
  /** Where the case's prompt first differs from its baseline's. */
  diff: BlockDiff | null;
}

/** The text around the first change. An excerpt keeps the cost the same for a block of any size. */
function diffTexts(a: string, b: string): DiffPart[] {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same += 1;
  const start = Math.max(0, same - CONTEXT);
  const excerpt = (text: string): string =>
    `${start > 0 ? '…' : ''}${text.slice(start, start + EXCERPT)}${text.length > start + EXCERPT ? '…' : ''}`;
  return diffWordsWithSpace(excerpt(a), excerpt(b)).map(({ added, removed, value }) => ({
    change: added ? 'added' : removed ? 'removed' : 'same',
    text: value,
  }));
}

/** Where the prompts of two cases, given by position, first differ. Null if they are the same. */
export function diffCases(
  run: Run,
  logs: (CaseLog | null)[],
  from: number,
  to: number,
): BlockDiff | null {
  const blocksOf = (index: number): Parameters<typeof firstDifference>[0] =>
    run.cases[index]?.inspection?.blocks ?? [];
  const position = firstDifference(blocksOf(from), blocksOf(to));
  if (position === null) return null;
  const textOf = (index: number): string => {
    const block = blocksOf(index)[position];
    return block ? `${block.role}: ${logs[index]?.block_texts[position] ?? ''}` : '';
  };
  const sameRole = blocksOf(from)[position]?.role === blocksOf(to)[position]?.role;
  // Blocks of different roles are different things, and words that they share mean nothing.
  const parts = sameRole
    ? diffTexts(textOf(from), textOf(to))
    : [...diffTexts(textOf(from), ''), ...diffTexts('', textOf(to))];
  return { position, parts };
}
