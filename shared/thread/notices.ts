// What the operator should know about a thread, before the run and in its report.
import { CACHE_MINIMUM, estimateTokens } from '../cache/rules.ts';
import { alwaysThinks } from '../base/models.ts';
import { toNotices, type Notice, type Warning } from '../messages/warnings.ts';
import { truncate } from '../base/text.ts';
import type { ThreadOutline } from './thread.ts';

const LISTED = 20;

export function unappliedWarning(
  thread: ThreadOutline,
  model: string,
  scrub: (text: string) => string = String,
): Warning | null {
  const names = [
    ...(thread.model && thread.model !== model ? ['model'] : []),
    ...(thread.options?.thinking?.type === 'disabled' && alwaysThinks(model) ? ['thinking'] : []),
    ...(thread.unapplied ?? []),
  ];
  if (names.length === 0) return null;
  const listed = names.slice(0, LISTED).map((name) => truncate(scrub(name), 100));
  return { code: 'thread_unapplied', names: listed, more: names.length - listed.length };
}

export function threadWarnings(thread: ThreadOutline, model: string): Notice[] {
  return toNotices([shortThreadWarning(thread.characters), unappliedWarning(thread, model)]);
}

export function shortThreadWarning(characters: number): Warning | null {
  const tokens = estimateTokens(characters);
  if (tokens >= CACHE_MINIMUM.largest) return null;
  return { code: 'thread_short', tokens, ...CACHE_MINIMUM };
}
