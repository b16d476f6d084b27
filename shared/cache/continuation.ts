// Which earlier request each request continues, across restarts and rebuilt sessions.
import { unique } from '../collections.ts';
import { LIMITS } from '../limits.ts';
import type { Utterance } from '../trace/events.ts';
import { isConversation, type TracedRequest } from '../trace/requests.ts';
import { PROMPT_COUNTERS } from '../trace/tokens.ts';
import { backwards } from './prompt.ts';

/** A shorter answer, such as "OK", can stand in any conversation. */
export const DISTINCTIVE_CHARACTERS = 20;
const MOST_CANDIDATES = 50;

/** Files a turn's last request under each thing by which a later session's history can name it. */
class TurnIndex {
  readonly #requests = new Map<string, TracedRequest[]>();

  add(key: string, request: TracedRequest): void {
    const filed = this.#requests.get(key) ?? [];
    if (filed.at(-1)?.origin?.turn === request.origin?.turn) filed.pop();
    filed.push(request);
    this.#requests.set(key, filed);
  }

  get(key: string): TracedRequest[] {
    return this.#requests.get(key)?.slice(-MOST_CANDIDATES) ?? [];
  }
}

function repliesOf({ origin, served }: TracedRequest): (string | null | undefined)[] {
  return [...(origin?.turn.replies ?? []), served?.reply];
}

/** What came before the question, latest first. The simulator sees it even where ACP does not. */
function* historyOf({ origin, served }: TracedRequest): Generator<Utterance> {
  if (!served) return yield* origin?.session.history.toReversed() ?? [];
  let isPastQuestion = false;
  for (const { role, kind, fingerprint, characters } of backwards(served.prompt)) {
    isPastQuestion ||= role === 'assistant';
    if (isPastQuestion && kind === 'text' && (role === 'user' || role === 'assistant')) {
      yield { role, fingerprint, characters };
    }
  }
}

/** Equal for a request that is sent again in another session, on the same history. */
function repeatKey(request: TracedRequest): string | null {
  const recent: string[] = [];
  for (const { fingerprint } of historyOf(request)) {
    if (recent.push(fingerprint) === LIMITS.historyMessages) break;
  }
  return recent.length > 0 ? `repeat ${request.origin?.turn.question} ${recent.join()}` : null;
}

function firstQuestionIn(history: Iterable<Utterance>): string | undefined {
  for (const { role, fingerprint } of history) if (role === 'user') return fingerprint;
  return undefined;
}

/** The latest earlier turn that a rebuilt history holds. */
function latestTurnIn(request: TracedRequest, index: TurnIndex): TracedRequest | undefined {
  const history = historyOf(request);
  let reply: string | undefined;
  for (const { role, fingerprint, characters } of history) {
    const named = index.get(`${role} ${fingerprint}`);
    if (role === 'assistant') {
      if (named.length === 1 && characters >= DISTINCTIVE_CHARACTERS) return named[0];
      reply = fingerprint;
    } else if (named.length > 0) {
      // Two conversations can ask the same: the answer tells them apart, or else what went before.
      const earlier = firstQuestionIn(history);
      const likeness = (one: TracedRequest): number =>
        4 * Number(reply !== undefined && repliesOf(one).includes(reply)) +
        2 * Number(firstQuestionIn(historyOf(one)) === earlier) +
        Number(one.origin?.settings.systemPrompt === request.origin?.settings.systemPrompt);
      return named.toSorted((a, b) => likeness(a) - likeness(b)).at(-1);
    }
  }
  return undefined;
}

/** A request that failed or is only a turn's total says nothing about what was left cached. */
function hasCounters({ usage, is_placeholder }: TracedRequest): boolean {
  return !is_placeholder && PROMPT_COUNTERS.some((counter) => usage[counter] !== null);
}

export function continuationsOf(requests: TracedRequest[]): Map<TracedRequest, TracedRequest> {
  const continued = new Map<TracedRequest, TracedRequest>();
  const latest = new Map<string | null, TracedRequest>();
  const index = new TurnIndex();

  for (const request of requests.filter(isConversation)) {
    const { origin, logged, served, session } = request;
    if (logged?.continues) continued.set(request, logged.continues);
    if (!origin || !hasCounters(request)) continue;

    const repeat = latest.has(session) ? null : repeatKey(request);
    const previous =
      latest.get(session) ??
      (origin.session.forked_from === null ? undefined : latest.get(origin.session.forked_from)) ??
      index.get(repeat ?? '').at(-1) ??
      latestTurnIn(request, index) ??
      served?.quotes;
    if (previous && !origin.follows_compaction) continued.set(request, previous);

    latest.set(session, request);
    if (repeat) index.add(repeat, request);
    index.add(`user ${origin.turn.question}`, request);
    for (const reply of unique(repliesOf(request)))
      if (reply) index.add(`assistant ${reply}`, request);
  }
  return continued;
}
