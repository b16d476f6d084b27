import { HOUR, MINUTE } from '../text.ts';
import { allRequests, tokensOf, type Session } from '../usage/session.ts';
import { share, total, type Count } from '../usage/tokens.ts';
import { sessionOf, type Run } from './record.ts';

/** What `initial` left in the cache: what it wrote, on top of any prefix that it read. */
export function cachedByInitial(run: Run): Count {
  const tokens = tokensOf(sessionOf(run, 'initial'));
  return total([tokens.cache_creation_input_tokens, tokens.cache_read_input_tokens]).value;
}

export function reuseOf(run: Run, session: Session | null): number | null {
  return share(tokensOf(session).cache_read_input_tokens, cachedByInitial(run));
}

export type Tier = '1h' | '5m' | 'mixed';

/** The lifetime of a session's cache writes; null if it wrote none or did not say. */
export function tierOf(session: Session | null): Tier | null {
  const splits = allRequests(session).map((request) => request.cache_creation);
  const short = splits.some((split) => split.ephemeral_5m_input_tokens);
  const long = splits.some((split) => split.ephemeral_1h_input_tokens);
  if (short) return long ? 'mixed' : '5m';
  return long ? '1h' : null;
}

/** Whether `reader` came after `writer`'s entries had run out. An unreported tier proves nothing. */
export function isPastLifetime(writer: Session | null, reader: Session | null): boolean {
  const written = writer?.turns.at(-1);
  const read = reader?.turns.at(-1);
  if (!written || !read) return false;
  const tier = tierOf(writer);
  const lifetime = tier === '5m' || tier === 'mixed' ? 5 * MINUTE : HOUR;
  return Date.parse(read.sent_at) - Date.parse(written.sent_at) > lifetime;
}

export function isAnotherDay(run: Run, localDate: string): boolean {
  const first = sessionOf(run, 'initial')?.turns[0];
  return first !== undefined && first.local_date !== localDate;
}
