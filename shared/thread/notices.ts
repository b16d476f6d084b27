// What the operator should know about a thread, before the run and in its report.
import { CACHE_MINIMUM, estimateTokens } from '../cache/rules.ts';
import { formatCount } from '../base/figures.ts';
import { alwaysThinks } from '../base/models.ts';
import type { Notice } from '../messages/warnings.ts';
import { truncate } from '../base/text.ts';
import type { ThreadOutline } from './thread.ts';

const LISTED = 20;

export function unappliedWarning(thread: ThreadOutline, model: string): Notice | null {
  const names = [
    ...(thread.model && thread.model !== model ? ['model'] : []),
    ...(thread.options?.thinking?.type === 'disabled' && alwaysThinks(model) ? ['thinking'] : []),
    ...(thread.unapplied ?? []),
  ];
  if (names.length === 0) return null;
  const listed = names.slice(0, LISTED).map((name) => truncate(name, 100));
  const more = names.length > LISTED ? `; and ${formatCount(names.length - LISTED)} more` : '';
  return {
    code: 'thread_unapplied',
    message: `Not applied from the thread file: ${listed.join('; ')}${more}.`,
  };
}

export function threadWarnings(thread: ThreadOutline, model: string): Notice[] {
  return [shortThreadWarning(thread.characters), unappliedWarning(thread, model)].filter(
    (notice) => notice !== null,
  );
}

export function shortThreadWarning(characters: number): Notice | null {
  const tokens = estimateTokens(characters);
  if (tokens >= CACHE_MINIMUM.largest) return null;
  return {
    code: 'thread_short',
    message: `The thread is about ${formatCount(tokens)} tokens, which may be too short to cache: models need between ${CACHE_MINIMUM.smallest} and ${formatCount(CACHE_MINIMUM.largest)}. That looks exactly like caching off.`,
  };
}
