// Which earlier request each request continues: by its prompt where that was seen, else by the
// structure of its file, else by its session and what the adapter replayed.
import { unique } from '../base/collections.ts';
import type { Connection } from '../requests/connection.ts';
import {
  isMainConversation,
  isJudgeable,
  lastWordsIn,
  type ModelRequest,
} from '../requests/request.ts';
import { OPTIONS, changesIn } from '../requests/setup.ts';
import type { Block } from '../trace/prompt.ts';
import { PROMPT_COUNTERS } from '../trace/tokens.ts';

/** A shorter text, such as "OK", can stand in any conversation. */
export const DISTINCTIVE_CHARACTERS = 20;
const MOST_CANDIDATES = 50;

/** "untraced" is a request that has a past, which is not among the requests before it. */
export type Predecessors = Map<ModelRequest, ModelRequest | 'untraced'>;

type Word = Pick<Block, 'role' | 'fingerprint' | 'characters'> & { kind?: string };

/** Latest first, from the request's own question on. */
function wordsOf({ prompt, origin, transcript }: ModelRequest): Word[] {
  if (prompt) return lastWordsIn(prompt);
  const isFirstTurn = origin && origin.turn === origin.session.turns[0];
  const history = transcript?.history ?? (isFirstTurn ? origin.session.history : []);
  return [
    { role: 'user', fingerprint: origin?.turn.question ?? '', characters: 0 },
    ...history.toReversed(),
  ];
}

function sharedRun(a: Word[], b: Word[]): number {
  const at = a.findIndex((word, index) => word.fingerprint !== b[index]?.fingerprint);
  return at < 0 ? a.length : at;
}

/** Whatever became of the tool calls and results since. */
function followSameQuestion(a: Word[], b: Word[]): boolean {
  const [one, other] = [a, b].map((words) =>
    words.find(({ role, kind }) => role === 'user' && kind === 'text'),
  );
  return one !== undefined && one.fingerprint === other?.fingerprint;
}

export function hasSameInstructions(a: ModelRequest, b: ModelRequest): boolean {
  if (a.prompt && b.prompt) return a.prompt.tails.at(-2) === b.prompt.tails.at(-2);
  return changesIn(a.setup, b.setup, ['systemPrompt']).length === 0;
}

/** Whether a compaction has replaced part of the history since `previous`. */
function isCompactedSince(request: ModelRequest, previous: ModelRequest | undefined): boolean {
  const known = new Set(previous && wordsOf(previous));
  const said = request.prompt ? lastWordsIn(request.prompt) : [];
  return said.some((block) => block.label === 'compacted' && !known.has(block));
}

/** The requests so far of one file or run, of the main conversations or of the subagents. */
class Past {
  readonly #byKey = new Map<string, ModelRequest[]>();
  readonly #predecessors: Predecessors;

  constructor(predecessors: Predecessors) {
    this.#predecessors = predecessors;
  }

  add(request: ModelRequest): void {
    const words = wordsOf(request);
    const replies = unique([...request.replies, ...(request.origin?.turn.replies ?? [])]);
    const keys = [
      ...replies.map((reply) => `assistant ${reply}`),
      ...(words[0]?.fingerprint ? [`user ${words[0].fingerprint}`] : []),
      ...(request.conversation ? [`conversation ${request.conversation}`] : []),
    ];
    for (const key of keys) {
      const filed = this.#byKey.get(key) ?? [];
      this.#byKey.set(key, filed);
      if (filed.push(request) > MOST_CANDIDATES) filed.shift();
    }
  }

  predecessorOf(request: ModelRequest): ModelRequest | 'untraced' | undefined {
    const { prompt, origin, quotes, setup } = request;
    const words = wordsOf(request);
    const hasHistory = words.some(({ role }) => role === 'assistant');
    const inSession = this.#latest(`conversation ${request.conversation}`);
    if (!prompt) {
      if (origin?.follows_reset) return undefined;
      const isRewound =
        setup[`${OPTIONS}.resumeSessionAt`] && inSession?.origin?.session !== origin?.session;
      if (isRewound) return 'untraced';
      const known = inSession ?? this.#latest(`conversation ${origin?.session.forked_from}`);
      if (known) return known;
    }
    const previous =
      this.#inHistory(request, words) ?? (hasHistory ? inSession : this.#quoted(quotes));
    if (isCompactedSince(request, previous)) return undefined;
    const hasPast = hasHistory || (!prompt && origin?.session.is_reopened);
    return previous ?? (hasPast && this.#byKey.size > 0 ? 'untraced' : undefined);
  }

  #latest(key: string): ModelRequest | undefined {
    return this.#byKey.get(key)?.at(-1);
  }

  /** A paste can be cut short anywhere, so it continues the end of the conversation that it quotes. */
  #quoted(said: string | undefined): ModelRequest | undefined {
    const quoted = this.#latest(`assistant ${said}`) ?? this.#latest(`user ${said}`);
    return quoted && (this.#latest(`conversation ${quoted.conversation}`) ?? quoted);
  }

  #inHistory(request: ModelRequest, words: Word[]): ModelRequest | undefined {
    const lastAnswer = words.findIndex(({ role }) => role === 'assistant');
    const anchor = this.#anchorOf(request, words, lastAnswer < 0 ? words.length : lastAnswer);
    // The same question on the same history should read all that its twin left.
    const twin = this.#byKey
      .get(`user ${words[0]?.fingerprint}`)
      ?.findLast(
        (other) =>
          lastAnswer >= 0 &&
          sharedRun(words, wordsOf(other)) === words.length &&
          (!anchor || this.#predecessors.get(other) === anchor),
      );
    return twin ?? anchor;
  }

  /** An answer is filed under every request of its turn, but belongs to the one that gave it. */
  #thatSaid(role: string, fingerprint: string): ModelRequest[] {
    const filed = this.#byKey.get(`${role} ${fingerprint}`) ?? [];
    const authors = filed.filter(({ replies }) => replies.includes(fingerprint));
    return authors.length > 0 ? authors : filed;
  }

  /** The request whose answer, or else whose question, stands latest in the history. */
  #anchorOf(request: ModelRequest, words: Word[], lastAnswer: number): ModelRequest | undefined {
    for (const [at, { role, fingerprint, characters }] of words.entries()) {
      const named = at > 0 ? this.#thatSaid(role, fingerprint) : [];
      if (named.length === 0) continue;
      const asked = words.slice(at).findIndex((word) => word.role === 'user');
      const before = asked < 0 ? [] : words.slice(at + asked);
      const candidates = named.flatMap((other) => {
        const shared = sharedRun(wordsOf(other), before);
        const isSameSession = other.session === request.session;
        // A question with no answer after it was interrupted or rewound, within its session.
        const isMatch =
          at < lastAnswer
            ? isSameSession
            : characters >= DISTINCTIVE_CHARACTERS ||
              (role === 'assistant' && followSameQuestion(wordsOf(other), before)) ||
              shared >= Math.min(role === 'user' ? 2 : 1, wordsOf(other).length);
        const likeness =
          4 * shared + 2 * Number(isSameSession) + Number(hasSameInstructions(other, request));
        return isMatch ? { other, likeness } : [];
      });
      const best = candidates.toSorted((a, b) => a.likeness - b.likeness).at(-1);
      if (best) return best.other;
    }
    return undefined;
  }
}

/** A request that failed, or is only a turn's total, says nothing about what was left cached. */
function hasCounters({ usage, is_turn_total }: ModelRequest): boolean {
  return !is_turn_total && PROMPT_COUNTERS.some((counter) => usage[counter] !== null);
}

function isStated({ transcript }: ModelRequest): boolean {
  return transcript !== undefined && !transcript.history;
}

export function predecessorsOf(requests: ModelRequest[], connections: Connection[]): Predecessors {
  const predecessors: Predecessors = new Map();
  const own = requests.filter(isJudgeable);
  const byMessage = new Map(own.map((request) => [request.message, request]));
  const pasts = new Map<string, Past>();
  const files = new Map<string | null, number | null>();
  // Session files mostly name what each request follows, and then no past has to be searched.
  const isAllStated = own.every(isStated);
  /** The sessions whose latest request was a compaction. */
  const compacted = new Set<string | null>();
  for (const request of requests) {
    const { transcript, origin, purpose, resends, session } = request;
    if (request.is_compaction) compacted.add(session);
    if (!isJudgeable(request) || !hasCounters(request)) continue;
    const beginsAnew = isMainConversation(request) && compacted.delete(session);
    // A conversation only goes on in another file under its session's real id.
    const file = files.get(session) ?? connections[origin?.connection ?? -1]?.file ?? null;
    files.set(session, file);
    const scope = `${file} ${purpose === 'subagent'}`;
    const past = pasts.get(scope) ?? new Past(predecessors);
    pasts.set(scope, past);
    const previous = isStated(request)
      ? transcript?.follows && byMessage.get(transcript.follows)
      : past.predecessorOf(request);
    // A resend reads what its first try wrote, which shows nothing about the conversation.
    const isSecondTry = resends && hasCounters(resends);
    if (previous && previous !== request && !isSecondTry && !beginsAnew)
      predecessors.set(request, previous);
    if (!isAllStated) past.add(request);
  }
  return predecessors;
}
