// What the spend gate asks after every event, kept up to date in constant time. It counts the
// requests without working out which answer belongs to which, so unlike the list it takes an
// answer that came just before its request's file for that very request.
import type { Answer, Turn } from './connection.ts';
import { isMainConversation, type Departure } from './request.ts';

type Side = 'main' | 'other';

/** What one adapter's log and stream have shown. */
interface Seen {
  departures: Record<Side | 'lost', number>;
  answers: Record<Side, number>;
  /** The main conversation's latest answer, unless another request has left since. */
  latest?: Answer;
}

/** An answer with no departure to pair with is a request of its own. */
function unpairedIn({ departures, answers }: Seen): number {
  const mainPairs = Math.min(departures.main, answers.main);
  const otherPairs = Math.min(departures.main - mainPairs + departures.other, answers.other);
  return Math.max(0, answers.main + answers.other - mainPairs - otherPairs - departures.lost);
}

export class RunningCount {
  count = 0;
  readonly #byConnection = new Map<number | undefined, Seen>();
  /** Where each answer is counted. Null for one that came with its departure. */
  readonly #places = new WeakMap<Answer, { seen: Seen; side: Side } | null>();
  readonly #begun = new WeakSet<Turn>();

  /** Whether that adapter's latest request was answered with a tool call. */
  isToolCalledOn(connection: number): boolean {
    const { latest } = this.#seenOn(connection);
    return (latest?.usage?.stop_reason ?? latest?.logged?.stop_reason) === 'tool_use';
  }

  hasBegun(turn: Turn): boolean {
    return this.#begun.has(turn);
  }

  /** Those that the adapter's log or stream gave. */
  answersOn(connection: number): number {
    const { main, other } = this.#seenOn(connection).answers;
    return main + other;
  }

  noteDeparture(departure: Departure): void {
    const { answer, origin, prompt, connection, transcript } = departure;
    this.count += 1;
    if (transcript) return;
    if (origin) this.#begun.add(origin.turn);
    if (answer) {
      this.#withdraw(answer);
      this.#places.set(answer, null);
    }
    const seen = this.#seenOn(connection);
    const side = isMainConversation(departure) ? 'main' : 'other';
    // A request's file can come just after its answer.
    const isLate = seen.departures.main < seen.answers.main;
    // The simulator does not know the adapter, which the turn then names.
    if (side === 'main' && !isLate) this.#seenOn(connection ?? origin?.connection).latest = answer;
    if (connection === undefined) return;
    if (prompt) this.#change(seen, () => (seen.departures[side] += 1));
    else if (departure.is_body_lost) this.#change(seen, () => (seen.departures.lost += 1));
  }

  /** An answer can show twice: in the log, and in the stream, which says whose it is. */
  noteAnswer(answer: Answer): void {
    const { streamed } = answer;
    if (streamed) this.#begun.add(streamed.turn);
    const earlier = this.#places.get(answer);
    if (earlier === null) return;
    const seen = this.#seenOn(answer.connection);
    const side = streamed?.agent === null ? 'main' : 'other';
    // Where no raw messages come, only the log shows a tool call.
    const isLoggedCall = seen.answers.main === 0 && answer.logged?.stop_reason === 'tool_use';
    if (isLoggedCall || (side === 'main' && earlier?.side !== 'main')) seen.latest = answer;
    this.#withdraw(answer);
    this.#places.set(answer, { seen, side });
    this.#change(seen, () => (seen.answers[side] += 1));
  }

  #withdraw(answer: Answer): void {
    const place = this.#places.get(answer);
    if (place) this.#change(place.seen, () => (place.seen.answers[place.side] -= 1));
  }

  #change(seen: Seen, change: () => void): void {
    this.count -= unpairedIn(seen);
    change();
    this.count += unpairedIn(seen);
  }

  #seenOn(connection: number | undefined): Seen {
    const seen = this.#byConnection.get(connection) ?? {
      departures: { main: 0, other: 0, lost: 0 },
      answers: { main: 0, other: 0 },
    };
    this.#byConnection.set(connection, seen);
    return seen;
  }
}
