// One list of requests: every one that left, and no other.
import type { Purpose } from '../trace/events.ts';
import { isSamePrompt } from '../trace/prompt.ts';
import { COUNTERS, type Counter } from '../trace/tokens.ts';
import { originIn } from './acp-reducer.ts';
import { cacheUseOf, advisorPassesIn, usageOf } from './answer.ts';
import {
  impliedRequests,
  isOpen,
  type Answer,
  type Connection,
  type Origin,
} from './connection.ts';
import { isAllZero, trustedFigures } from './dialects.ts';
import { pairAnswers } from './pairing.ts';
import { isMainConversation, type Departure, type ModelRequest } from './request.ts';
import type { Setup } from './setup.ts';
import { noteClaims, noteUnseenWork } from './unseen.ts';
import { unreportedUsage } from './usage.ts';

interface Known {
  departures: Departure[];
  answers: Answer[];
  connections: Connection[];
  /** Whether the simulator or the runtime's log sees every request. */
  isObserved: boolean;
  /** By message: the file of its request in Claude Code's log, where that has an index. */
  index: Map<string, string>;
}

type Ordered = ModelRequest & { order: number };

function purposeOf(departure: Departure | undefined, answer: Answer | undefined): Purpose {
  const { streamed } = answer ?? {};
  if (streamed?.agent) return 'subagent';
  if (departure && isMainConversation(departure)) {
    // The raw messages show every answer of the main conversation, so this was a helper's.
    return answer && !streamed && departure.origin?.turn.result ? 'other' : departure.purpose;
  }
  if (!answer || !streamed) return departure?.purpose ?? 'other';
  const { answers } = streamed.turn;
  const before = answers[answers.indexOf(answer) - 1]?.usage;
  // Without stream events an answer has no stop reason, and only a tool call makes a turn go on.
  return before && (before.stop_reason ?? 'tool_use') === 'tool_use' ? 'tool_result' : 'prompt';
}

/** A session that was loaded or resumed has a history of its own, whatever its prompt quotes. */
function quotedOverAcp(origin: Origin | undefined): string | undefined {
  return origin?.session.is_reopened ? undefined : (origin?.turn.quotes ?? undefined);
}

function setupWithoutAdapter(departure: Departure | undefined): Setup {
  return departure?.system_prompt ? { systemPrompt: departure.system_prompt } : {};
}

function requestOf(
  departure: Departure | undefined,
  answer: Answer | undefined,
  reported: Counter[],
): Ordered {
  const origin = answer?.streamed ?? departure?.origin;
  const session = origin?.session.id ?? departure?.session ?? null;
  const purpose = purposeOf(departure, answer);
  const usage = answer
    ? usageOf(answer, reported)
    : { ...unreportedUsage(), model: departure?.model ?? null };
  // A session file writes 0 for a missing counter, so two zeros there show nothing.
  const isOfSessionFile = departure?.transcript && !departure.transcript.is_logged;
  const isBlank =
    isOfSessionFile && !usage.cache_read_input_tokens && !usage.cache_creation_input_tokens;
  const { read, cached } = cacheUseOf(usage, answer?.passes);
  const askedAt = origin?.turn.answers[0] === answer ? origin?.turn.sent_at : null;
  const stated = departure?.transcript?.gaps;
  return {
    order: departure?.order ?? answer?.order ?? 0,
    at: departure?.at ?? askedAt ?? answer?.at ?? null,
    session,
    connection: departure?.connection ?? answer?.connection,
    conversation: purpose === 'subagent' ? (answer?.streamed?.agent ?? null) : session,
    purpose,
    message: answer?.id ?? null,
    usage,
    read: isBlank ? null : read,
    cached,
    miss_reason: answer?.miss_reason,
    prompt: departure?.prompt,
    replies: answer?.replies ?? [],
    quotes: departure?.prompt ? departure.quotes : quotedOverAcp(origin),
    duplicate_tokens: departure?.duplicate_tokens,
    unshared: departure?.unshared,
    entry_point: departure?.entry_point,
    process: departure?.process,
    surroundings: departure?.surroundings,
    setup: origin?.setup ?? departure?.transcript?.setup ?? setupWithoutAdapter(departure),
    transcript: departure?.transcript,
    origin,
    is_turn_total: false,
    passes: answer?.passes,
    is_compaction: departure?.transcript?.is_compaction,
    claimed: departure?.transcript?.claimed,
    gaps: stated ? { ...answer?.gaps, ...stated } : answer?.gaps,
  };
}

/** Where only ACP is seen, these are the requests that it implies and gives no message for. */
function unansweredIn(origin: Origin, hasRawMessages: boolean): Ordered[] {
  const { turn, session } = origin;
  // A command can be answered locally, and queued prompts by one request.
  const neededNone =
    hasRawMessages &&
    turn.requests_begun === 0 &&
    turn.stop_reason !== null &&
    !turn.result?.is_error;
  const count = neededNone ? 0 : impliedRequests(turn) - turn.answers.length;
  const figures = turn.answers.length === 0 ? trustedFigures(turn)?.figures : undefined;
  const totals = figures && !isAllZero(figures) ? figures.tokens : undefined;
  return Array.from({ length: count }, () => ({
    ...requestOf(undefined, undefined, []),
    order: turn.answers.at(-1)?.order ?? turn.order,
    at: turn.sent_at,
    session: session.id,
    connection: origin.connection,
    conversation: session.id,
    purpose: 'prompt',
    usage: { ...unreportedUsage(), ...totals },
    setup: origin.setup,
    origin,
    is_turn_total: COUNTERS.some((counter) => typeof totals?.[counter] === 'number'),
  }));
}

/** A log shows that a compaction happened, but not its request. */
function compactionsIn({ file, sessions }: Connection, number: number): Ordered[] {
  const requests: Ordered[] = [];
  if (file === null) return requests;
  for (const own of sessions) {
    for (const turn of own.turns) {
      for (const order of turn.compactions) {
        const at = turn.answers.find((answer) => answer.order > order)?.at ?? turn.seen_at;
        const unreported = requestOf(undefined, undefined, []);
        const origin = originIn(number, own, turn);
        requests.push({
          ...unreported,
          order,
          at,
          session: own.id,
          conversation: own.id,
          origin,
          is_compaction: true,
        });
      }
    }
  }
  return requests;
}

function impliedBy(connections: Connection[]): Ordered[] {
  return connections.flatMap(({ sessions, has_sent_nothing }, number) =>
    sessions.flatMap((session) => {
      const hasRawMessages = session.turns.some(
        ({ result, answers }) => result || answers.length > 0,
      );
      const turns = session.turns.filter((turn) => !(has_sent_nothing && isOpen(turn)));
      return turns.flatMap((turn) => unansweredIn(originIn(number, session, turn), hasRawMessages));
    }),
  );
}

function markResends(requests: ModelRequest[]): void {
  const unfinished = new Map<unknown, ModelRequest>();
  for (const request of requests) {
    const { prompt, session, usage } = request;
    if (!prompt) continue;
    const earlier = unfinished.get(prompt.tails.at(-1));
    if (earlier?.prompt && earlier.session === session && isSamePrompt(earlier.prompt, prompt)) {
      request.resends = earlier;
      request.purpose = earlier.purpose;
      // The simulator's cache was warmed by a request that the service turned away.
      if (earlier.message === null) request.prompt = earlier.prompt;
    }
    if (usage.stop_reason === null) unfinished.set(prompt.tails.at(-1), request);
    else unfinished.delete(prompt.tails.at(-1));
  }
}

/** Its counters still count in the sums, but say nothing about its own prompt. */
function inDoubt(request: Ordered): Ordered {
  return { ...request, read: null, cached: null, is_doubtful: true };
}

function withAdvisorPasses(requests: ModelRequest[]): ModelRequest[] {
  const all: ModelRequest[] = [];
  for (const request of requests) {
    all.push(request);
    const { at, session, connection, message, passes } = request;
    for (const usage of advisorPassesIn(passes, request.usage.model))
      all.push({
        ...requestOf(undefined, undefined, []),
        at,
        session,
        connection,
        message,
        usage,
        is_pass: true,
      });
  }
  return all;
}

export function listRequests({
  departures,
  answers,
  connections,
  isObserved,
  index,
}: Known): ModelRequest[] {
  const pairs = new Map(departures.flatMap((one) => (one.answer ? [[one, one.answer]] : [])));
  const logged = Map.groupBy(departures, ({ connection }) => connection);
  const answered = Map.groupBy(answers, ({ connection }) => connection);
  const doubtful = new Set<Departure>();
  for (const [connection, own] of logged) {
    if (connection === undefined) continue;
    const pairing = pairAnswers(own, answered.get(connection) ?? [], index);
    for (const [departure, answer] of pairing.pairs) pairs.set(departure, answer);
    for (const departure of pairing.doubtful) doubtful.add(departure);
  }
  const streamed = answers.flatMap((answer) => (answer.streamed && answer.usage) || []);
  const reported = COUNTERS.filter(
    (counter) => streamed.length > 0 && streamed.every((usage) => usage[counter] !== null),
  );
  const paired = new Set(pairs.values());
  const implied = isObserved ? [] : impliedBy(connections);
  // Where only the debug log counts requests, the turns say more about as many as they imply.
  const lost = departures.filter((one) => one.is_body_lost && !pairs.has(one));
  const covered = new Set(lost.slice(0, implied.length));
  const requests = [
    ...departures
      .filter((one) => !covered.has(one))
      .map((departure) => {
        const request = requestOf(departure, pairs.get(departure), reported);
        return doubtful.has(departure) ? inDoubt(request) : request;
      }),
    ...answers.flatMap((answer) =>
      paired.has(answer) ? [] : requestOf(undefined, answer, reported),
    ),
    ...implied,
    ...connections.flatMap(compactionsIn),
  ].sort((a, b) => a.order - b.order);
  // The files of one conversation can be named in any order.
  const isFromLogs = connections.some(({ file }) => file !== null);
  if (isFromLogs && requests.every(({ at }) => at !== null))
    requests.sort((a, b) => Number(a.at) - Number(b.at));
  markResends(requests);
  const all = withAdvisorPasses(requests);
  if (!isObserved) {
    noteClaims(all, connections);
    noteUnseenWork(all);
  }
  return all;
}
