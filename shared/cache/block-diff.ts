import { diffWordsWithSpace } from 'diff';
import { MARKER } from '../base/scrub.ts';
import { truncate } from '../base/text.ts';
import type { Block } from '../trace/prompt.ts';
import { subjectOf, type Divergence } from './divergence.ts';

const CONTEXT = 80;
const EXCERPT = 600;

export interface DiffPart {
  change: 'same' | 'removed' | 'added';
  text: string;
}

export interface BlockDiff {
  position: number;
  kind: Divergence['kind'];
  /** Of the block, as a prompt's blocks have it. */
  role: string;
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

/**
 * The text around the first change. An excerpt keeps the cost the same for a block of any size. What
 * follows its last common words is not marked where a text was cut, as the cut may be all that differs.
 */
export function diffTexts(a: string, b: string): DiffPart[] {
  if (a === b) return a ? hiddenDifference(a) : [];
  let same = 0;
  while (same < a.length && a[same] === b[same]) same += 1;
  const start = Math.max(0, same - CONTEXT);
  const excerpt = (text: string): string =>
    `${start > 0 ? '…' : ''}${text.slice(start, start + EXCERPT)}`;
  const parts = diffWordsWithSpace(excerpt(a), excerpt(b)).map(
    ({ added, removed, value }): DiffPart => {
      const change = added ? 'added' : removed ? 'removed' : 'same';
      const isUnseen = change !== 'same' && !value.trim();
      return {
        change,
        text: isUnseen ? value.replace(/\s/g, (space) => VISIBLE[space] ?? '␣') : value,
      };
    },
  );
  if (Math.max(a.length, b.length) <= start + EXCERPT) return parts;
  const firstChange = parts.findIndex(({ change }) => change !== 'same');
  const resumed = parts.findIndex(
    ({ change, text }, at) => at > firstChange && change === 'same' && text.length >= CONTEXT,
  );
  const sure = resumed < 0 ? parts : parts.slice(0, resumed);
  return [...sure, { change: 'same', text: `${parts[resumed]?.text.slice(0, CONTEXT) ?? ''}…` }];
}

const HEADINGS: Record<Divergence['kind'], string> = {
  changed: 'changed here',
  missing: 'is missing',
  added: 'is new',
  moved: 'has moved',
};

function describeDiff({ position, kind }: Pick<BlockDiff, 'position' | 'kind'>): string {
  return `Block ${position} ${HEADINGS[kind]}`;
}

export function diffOf(divergence: Divergence): BlockDiff {
  const { position, kind, was, is } = divergence;
  const shown = (block: Block | undefined): string =>
    `${block?.role}: ${block?.text ?? '(its text was not kept)'}`;
  const alone = (change: DiffPart['change'], block: Block | undefined): DiffPart[] => [
    { change, text: truncate(shown(block), EXCERPT) },
  ];
  const parts =
    kind === 'changed'
      ? diffTexts(shown(was), shown(is))
      : kind === 'added'
        ? alone('added', is)
        : alone('removed', was);
  return { position, kind, role: subjectOf(divergence)?.role ?? '', parts };
}

/** It quotes nothing, so that it can be exported. */
export function describePlace(diff: BlockDiff): string {
  const part = { instructions: 'the system prompt', tool: 'the tools', settings: 'the settings' }[
    diff.role
  ];
  return `${describeDiff(diff)}, in ${part ?? `a message with the role “${diff.role}”`}.`;
}
