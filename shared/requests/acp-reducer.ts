// Makes connections, sessions and turns of the messages that passed over ACP.
import { unique } from '../base/collections.ts';
import type { ConnectionEvent, TraceEvent } from '../trace/events.ts';
import type { AgentNotification } from '../trace/kept-agent.ts';
import { SESSION_OPENERS } from '../trace/kept-client.ts';
import { SYNTHETIC_MODEL, type SdkMessage } from '../trace/kept-sdk.ts';
import { addToAnswer, settleOutput } from './answer.ts';
import {
  isOpen,
  newConnection,
  newSession,
  newTurn,
  type Answer,
  type Connection,
  type Origin,
  type Session,
  type Turn,
} from './connection.ts';
import { changedSetup, openingSetup } from './setup.ts';
import {
  closeTurn,
  flagInvalid,
  noteRateLimit,
  noteResult,
  noteSystem,
  turnError,
  updateTurn,
} from './turn-facts.ts';
import { countIn } from './usage.ts';

const MOST_NAMES = 10;
const LONGEST_QUEUE = 100;

type AcpEvent = Extract<TraceEvent, ConnectionEvent> & { order: number };
type Sent = Extract<AcpEvent, { type: 'sent' }>;
type Received = Extract<AcpEvent, { type: 'received' }>;
type ModelMessage = Extract<SdkMessage, { type: 'assistant' | 'stream_event' }>;

export class AcpReducer {
  readonly connections: Connection[] = [];
  readonly sessionsWithAlerts = new Set<Session>();
  /** The turns whose prompt has had no response. */
  readonly openTurns = new Set<Turn>();
  /** What each unanswered request of a client's is about, by connection and id. */
  readonly #awaited = new Map<string, { session: Session; turn?: Turn }>();
  /** Each stream's latest answer. A delta names no message. */
  readonly #streams = new Map<string, Answer>();
  readonly #answerFor: (id: string) => Answer;
  readonly #onStreamed: (answer: Answer) => void;

  constructor(answerFor: (id: string) => Answer, onStreamed: (answer: Answer) => void) {
    this.#answerFor = answerFor;
    this.#onStreamed = onStreamed;
  }

  add(event: AcpEvent): void {
    const connection = (this.connections[event.connection] ??= newConnection());
    switch (event.type) {
      case 'opened':
        return void Object.assign(connection, {
          is_waiting: event.is_ahead ?? false,
          file: event.file ?? null,
        });
      case 'due':
        return void (connection.is_waiting = false);
      case 'nothing_left':
        connection.has_sent_nothing = true;
        return;
      case 'workspace':
        return void connection.workspaces.push(event.fingerprint);
      case 'sent':
        return this.#addSent(connection, event);
      case 'received':
        return this.#addReceived(connection, event);
      case 'replayed':
        return void (sessionIn(connection, event.session).history = event.history);
      case 'answered':
        return void sessionIn(connection, event.session)
          .turns.at(-1)
          ?.replies.push(event.fingerprint);
      case 'closed':
        return void Object.assign(connection, {
          fault: event.fault,
          stderr: event.stderr,
          ended: true,
        });
      case 'omitted':
    }
  }

  /** The turn under way in the session that a request names. */
  originOf(id: string | null, known?: number): Origin | undefined {
    const number = known ?? this.connections.findLastIndex((one) => namedIn(one, id)?.turns.length);
    const connection = this.connections[number];
    // After /clear, the runtime's session has another id than the client's.
    const session = connection && (namedIn(connection, id) ?? connection.sessions.at(-1));
    const turn = session && currentTurn(session);
    return turn && originIn(number, session, turn);
  }

  #addSent(connection: Connection, event: Sent): void {
    const { id, method } = event.message;
    const params = event.message.params ?? {};
    const { info, clientInfo = info, sessionId = null } = params;
    const key = `${event.connection} ${id}`;
    if (clientInfo)
      connection.client = { name: clientInfo.name, version: clientInfo.version ?? null };
    if (SESSION_OPENERS.includes(method)) {
      const session = {
        ...newSession(),
        setup: openingSetup(params),
        is_reopened: method !== 'session/new',
      };
      session[method === 'session/fork' ? 'forked_from' : 'id'] = sessionId;
      connection.sessions.push(session);
      this.#awaited.set(key, { session });
    } else if (method === 'session/prompt') {
      const session = namedIn(connection, sessionId) ?? adopt(connection, sessionId);
      const turn = beginTurn(event, session, {
        question: params.prompt?.findLast(({ text }) => text)?.text ?? null,
        local_date: event.local_date ?? null,
        quotes: event.quotes ?? null,
      });
      this.#awaited.set(key, { session, turn });
      this.openTurns.add(turn);
    } else {
      const session = namedIn(connection, sessionId);
      if (session) session.setup = changedSetup(session.setup, params);
    }
  }

  #addReceived(connection: Connection, event: Received): void {
    const { message } = event;
    if (!('id' in message)) return this.#addNotification(connection, event, message);
    if ('method' in message) {
      connection.asked_methods = unique([...connection.asked_methods, message.method]).slice(
        0,
        MOST_NAMES,
      );
      return;
    }
    const key = `${event.connection} ${message.id}`;
    const { session, turn } = this.#awaited.get(key) ?? {};
    this.#awaited.delete(key);
    if (turn) this.openTurns.delete(turn);
    if ('error' in message) return void ((turn ?? connection).error = turnError(message.error));
    const result = message.result ?? {};
    if (turn) return closeTurn(turn, result);
    // A log can begin after its prompt was sent.
    if (result.stopReason)
      return closeTurn(beginTurn(event, sessionIn(connection, null), {}), result);
    if (session) session.id ??= result.sessionId ?? null;
    connection.protocol_version = result.protocolVersion ?? connection.protocol_version;
    connection.agent_version = result.agentInfo?.version ?? connection.agent_version;
    connection.auth_methods =
      result.authMethods?.map(({ name }) => name) ?? connection.auth_methods;
  }

  #addNotification(
    connection: Connection,
    { connection: number, order, at }: Received,
    { method, params }: AgentNotification,
  ): void {
    if (method === '_auth/status_update') return void connection.payers.push(params.authStatus);
    const session = sessionIn(connection, params.sessionId);
    const turn = currentTurn(session);
    if (method === 'session/update') return turn && updateTurn(turn, params.update);
    const { message } = params;
    if (message.type === 'rate_limit_event') {
      noteRateLimit(session, message.rate_limit_info);
      if (session.overage || session.limit_reached) this.sessionsWithAlerts.add(session);
      return;
    }
    if (turn) turn.seen_at = at ?? turn.seen_at;
    if (
      message.type === 'system' &&
      message.subtype === 'compact_boundary' &&
      !message.parent_tool_use_id
    )
      turn?.compactions.push(order);
    if (message.type === 'system') return noteSystem(connection, session, turn, message);
    if (message.type === 'conversation_reset') return void (session.is_reset = true);
    // Whatever comes before the first prompt is replayed history.
    if (!turn) return;
    if (message.type !== 'result') {
      if (!message.isReplay) this.#addModelMessage(originIn(number, session, turn), message);
      return;
    }
    noteResult(session, turn, message);
    // Outside a file, the simulator or Claude Code's log gives each final count.
    if (connection.file !== null)
      settleOutput(turn.answers, countIn(message.usage, 'output_tokens'));
  }

  #addModelMessage(origin: Origin, message: ModelMessage): void {
    const { connection, session, turn } = origin;
    const agent = message.parent_tool_use_id ?? null;
    const stream = `${connection} ${session.id} ${agent}`;
    const part = message.type === 'assistant' ? message : message.event;
    flagInvalid(turn, part.type === 'message_delta' ? part.usage : part.message.usage);
    if (part.type === 'message_delta') {
      const answer = this.#streams.get(stream);
      return answer && addToAnswer(answer, { id: answer.id, ...part.delta, usage: part.usage });
    }
    if (part.message.model === SYNTHETIC_MODEL) return;
    const answer = this.#answerFor(part.message.id);
    addToAnswer(answer, part.message);
    if (part.type === 'message_start' || !answer.streamed) this.#streams.set(stream, answer);
    if (answer.streamed) return;
    answer.streamed = { ...origin, agent };
    answer.connection = connection;
    this.#onStreamed(answer);
    if (agent) return;
    turn.answers.push(answer);
    session.is_reset = false;
  }
}

function beginTurn({ at, order }: Sent | Received, session: Session, known: Partial<Turn>): Turn {
  const turn = { ...newTurn(), order, sent_at: at, ...known };
  session.turns.push(turn);
  return turn;
}

/** A prompt can wait in a queue behind the turn that is still being answered. */
function currentTurn({ turns }: Session): Turn | undefined {
  return turns.slice(-LONGEST_QUEUE).find(isOpen) ?? turns.at(-1);
}

function namedIn({ sessions }: Connection, id: string | null | undefined): Session | undefined {
  return sessions.findLast((session) => id && session.id === id);
}

/** For a log that begins after its session was opened. */
function adopt({ sessions }: Connection, id: string | null | undefined): Session {
  const session = { ...newSession(), id: id ?? null };
  sessions.push(session);
  return session;
}

/** An agent's message that names no session, or none that is known, is about the latest. */
function sessionIn(connection: Connection, id: string | null | undefined): Session {
  return namedIn(connection, id) ?? connection.sessions.at(-1) ?? adopt(connection, id);
}

export function originIn(connection: number, session: Session, turn: Turn): Origin {
  return { connection, session, turn, setup: session.setup, follows_reset: session.is_reset };
}
