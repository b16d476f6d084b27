import { isPastLifetime, tierOf } from '../cache/reuse.ts';
import { allRequests, tokensOf, type Session } from '../trace/session.ts';
import { share, total, type Count } from '../trace/tokens.ts';
import { sessionOf, type ProcedureRun } from './run.ts';

/** What `initial` left in the cache: what it wrote, on top of any prefix that it read. */
export function cachedByInitial(run: ProcedureRun): Count {
  const tokens = tokensOf(sessionOf(run, 'initial'));
  return total([tokens.cache_creation_input_tokens, tokens.cache_read_input_tokens]).value;
}

export function reuseOf(run: ProcedureRun, session: Session | null): number | null {
  return share(tokensOf(session).cache_read_input_tokens, cachedByInitial(run));
}

/** Whether `reader` came after `writer`'s entries had run out. An unreported tier proves nothing. */
export function cameTooLate(writer: Session | null, reader: Session | null): boolean {
  const written = writer?.turns.at(-1);
  const read = reader?.turns.at(-1);
  if (!written || !read) return false;
  const elapsed = Date.parse(read.sent_at ?? '') - Date.parse(written.sent_at ?? '');
  return isPastLifetime(tierOf(allRequests(writer)), elapsed);
}

export function isAnotherDay(run: ProcedureRun, localDate: string | null): boolean {
  const first = sessionOf(run, 'initial')?.turns[0];
  return first !== undefined && first.local_date !== localDate;
}
