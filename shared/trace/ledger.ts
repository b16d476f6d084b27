// The one reducer: it turns a trace into connections, sessions, turns and requests. It reads no
// clock and no file, so a run in progress, a stored one and an imported one all come out alike.
import { decodePrompt, type Block, type Link } from '../cache/prompt.ts';
import { unique } from '../collections.ts';
import type { EventOf, OtherRequest, Purpose, TraceEvent } from './events.ts';
import type { AgentNotification } from './kept-agent.ts';
import { SESSION_OPENERS } from './kept-client.ts';
import { SYNTHETIC_MODEL, type ApiMessage } from './kept-sdk.ts';
import { restoreConnection } from './migrated.ts';
import { isConversation, type TracedRequest } from './requests.ts';
import { changedSettings, openingSettings } from './session-settings.ts';
import {
  newConnection,
  newSession,
  newTurn,
  type Connection,
  type Session,
  type Turn,
} from './session.ts';
import {
  closeTurn,
  flagInvalid,
  noteRateLimit,
  noteResult,
  noteSystem,
  turnError,
  updateTurn,
} from './turn-facts.ts';
import { mergeMessage, unreportedRequest, type ModelRequest } from './usage.ts';

const MOST_NAMES = 10;
const LONGEST_QUEUE = 100;

type Sent = EventOf<'sent'>;

export class Ledger {
  readonly connections: Connection[] = [];
  /** Use `requestsIn`, which settles the placeholders. */
  readonly requests: TracedRequest[] = [];
  readonly others: (OtherRequest & { connection: number })[] = [];
  readonly #blocks: Block[] = [];
  readonly #links: Link[] = [];
  readonly #byMessage = new Map<string, TracedRequest>();
  /** What each unanswered request of a client's is about, by connection and id. */
  readonly #awaited = new Map<string, { session: Session; turn?: Turn }>();
  /** Each turn's placeholder, and each stream's request. A delta names no message. */
  readonly #placeholders = new Map<Turn, TracedRequest>();
  /** The message ids of served requests that look like a conversation's own. */
  readonly #plausible = new Map<TracedRequest, string>();
  readonly #streams = new Map<string, ModelRequest>();

  static of(trace: Iterable<TraceEvent>): Ledger {
    const ledger = new Ledger();
    for (const event of trace) ledger.add(event);
    return ledger;
  }

  get sessions(): Session[] {
    return this.connections.flatMap(({ sessions }) => sessions);
  }

  add(event: TraceEvent): void {
    switch (event.type) {
      case 'block':
        return void this.#blocks.push(event.block);
      case 'served':
        return this.#addServed(event);
      case 'unserved':
        return void this.others.push({ ...event.request, connection: this.connections.length - 1 });
      case 'logged':
        return this.#addLogged(event);
      case 'migrated': {
        const { connection, requests } = restoreConnection(event.connection, event.summary);
        this.connections[event.connection] = connection;
        return void this.requests.push(...requests);
      }
      default:
        return this.#addToConnection(
          (this.connections[event.connection] ??= newConnection()),
          event,
        );
    }
  }

  #addToConnection(connection: Connection, event: TraceEvent): void {
    if (event.type === 'sent') this.#addSent(connection, event);
    if (event.type === 'received') this.#addReceived(connection, event);
    if (event.type === 'closed') Object.assign(connection, { fault: event.fault, ended: true });
    if (event.type === 'replayed') sessionIn(connection, event.session).history = event.history;
    if (event.type === 'answered') {
      sessionIn(connection, event.session).turns.at(-1)?.replies.push(event.fingerprint);
    }
  }

  #addSent(connection: Connection, event: Sent): void {
    const { id, method } = event.message;
    const params = event.message.params ?? {};
    const { clientInfo, sessionId = null } = params;
    const key = `${event.connection} ${id}`;
    if (clientInfo)
      connection.client = { name: clientInfo.name, version: clientInfo.version ?? null };
    if (SESSION_OPENERS.includes(method)) {
      const session = { ...newSession(), settings: openingSettings(params) };
      if (method === 'session/fork') session.forked_from = sessionId;
      else session.usage.native_session_id = sessionId;
      connection.sessions.push(session);
      this.#awaited.set(key, { session });
    } else if (method === 'session/prompt') {
      const session = namedIn(connection, sessionId) ?? adopt(connection, sessionId);
      const question = params.prompt?.findLast(({ text }) => text)?.text ?? null;
      const turn = this.#beginTurn(event, session, {
        question,
        local_date: event.local_date ?? null,
      });
      this.#awaited.set(key, { session, turn });
    } else {
      const session = namedIn(connection, sessionId);
      if (session) session.settings = changedSettings(session.settings, params);
    }
  }

  #beginTurn(
    { at, connection }: Sent | EventOf<'received'>,
    session: Session,
    known: Partial<Turn>,
  ): Turn {
    const turn = {
      ...newTurn(),
      sent_at: at === null ? null : new Date(at).toISOString(),
      ...known,
    };
    session.turns.push(turn);
    const request: TracedRequest = {
      session: session.usage.native_session_id,
      purpose: 'prompt',
      at,
      usage: unreportedRequest(),
      origin: originIn(connection, session, turn),
      is_placeholder: true,
    };
    this.requests.push(request);
    this.#placeholders.set(turn, request);
    return turn;
  }

  #addReceived(connection: Connection, event: EventOf<'received'>): void {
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
    if ('error' in message) {
      (turn ?? connection).error = turnError(message.error);
      return;
    }
    const result = message.result ?? {};
    if (session && turn) this.#adoptServed(turn, session);
    if (turn) return closeTurn(turn, result);
    // A log can begin after its prompt was sent.
    if (result.stopReason)
      return closeTurn(this.#beginTurn(event, sessionIn(connection, null), {}), result);
    if (session) session.usage.native_session_id ??= result.sessionId ?? null;
    connection.agent_version = result.agentInfo?.version ?? connection.agent_version;
    connection.auth_methods =
      result.authMethods?.map(({ name }) => name) ?? connection.auth_methods;
  }

  #addNotification(
    connection: Connection,
    event: EventOf<'received'>,
    { method, params }: AgentNotification,
  ): void {
    if (method === '_auth/status_update') {
      return void connection.payers.push(params.authStatus);
    }
    const session = sessionIn(connection, params.sessionId);
    // A prompt can wait in a queue behind the turn that is still being answered.
    const turn = session.turns.slice(-LONGEST_QUEUE).find(isOpen) ?? session.turns.at(-1);
    if (method === 'session/update') return turn && updateTurn(turn, params.update);
    const { message } = params;
    if (message.type === 'rate_limit_event') return noteRateLimit(session, message.rate_limit_info);
    if (message.type === 'system') return noteSystem(connection, session, turn, message);
    // Whatever comes before the first prompt is replayed history.
    if (!turn) return;
    if (message.type === 'result') return noteResult(session, turn, message);
    if (message.isReplay) return;

    const stream = `${event.connection} ${session.usage.native_session_id} ${message.parent_tool_use_id ?? ''}`;
    const part = message.type === 'assistant' ? message : message.event;
    flagInvalid(turn, part.type === 'message_delta' ? part.usage : part.message.usage);
    if (part.type === 'message_delta') {
      const usage = this.#streams.get(stream);
      return usage && mergeMessage(usage, { id: '', ...part.delta, usage: part.usage });
    }
    if (part.message.model === SYNTHETIC_MODEL) return;
    const isNew = !this.#byMessage.get(part.message.id)?.origin;
    const request = this.#enter(
      part.message,
      session.usage.native_session_id,
      'subagent',
      event.at,
    );
    if (part.type === 'message_start' || isNew) this.#streams.set(stream, request.usage);
    if (message.parent_tool_use_id) request.purpose = 'subagent';
    else this.#joinTurn(request, part.message.id, originIn(event.connection, session, turn));
  }

  /** The one request that a message id stands for, however often and wherever it shows. */
  #enter(
    message: ApiMessage,
    session: string | null,
    purpose: Purpose,
    at: number | null,
  ): TracedRequest {
    let request = this.#byMessage.get(message.id);
    if (!request) {
      request = { session, purpose, at, usage: unreportedRequest() };
      this.#byMessage.set(message.id, request);
      this.requests.push(request);
    }
    mergeMessage(request.usage, message);
    return request;
  }

  #joinTurn(
    request: TracedRequest,
    id: string,
    origin: NonNullable<TracedRequest['origin']>,
  ): void {
    const { session, turn } = origin;
    const placeholder = this.#placeholders.get(turn);
    if (placeholder) this.requests.splice(this.requests.lastIndexOf(placeholder), 1);
    this.#placeholders.delete(turn);
    if (id in session.usage.requests) return;
    const previous = session.usage.requests[turn.request_ids.at(-1) ?? ''];
    session.usage.requests[id] = request.usage;
    turn.request_ids.push(id);
    session.is_compacted = false;
    request.origin ??= origin;
    request.session = session.usage.native_session_id;
    request.purpose = previous?.stop_reason === 'tool_use' ? 'tool_result' : 'prompt';
  }

  /** Early adapters pass on no raw messages, so what the simulator served during a turn is its own. */
  #adoptServed(turn: Turn, { usage }: Session): void {
    const placeholder = this.#placeholders.get(turn);
    if (!placeholder?.origin || turn.result) return;
    for (const request of this.requests.slice(this.requests.lastIndexOf(placeholder))) {
      const id = this.#plausible.get(request);
      if (id && request.session === usage.native_session_id)
        this.#joinTurn(request, id, placeholder.origin);
    }
  }

  /** It counts as the client's own once the adapter has shown it in a turn. */
  #addServed({ message, session, purpose, at, prompt, quotes, reply }: EventOf<'served'>): void {
    const request = this.#enter(
      message,
      session,
      isConversation({ purpose }) ? 'other' : purpose,
      at,
    );
    if (isConversation({ purpose })) this.#plausible.set(request, message.id);
    request.served = {
      connection: this.connections.length - 1,
      prompt: decodePrompt(prompt, this.#blocks, this.#links),
      quotes: this.#byMessage.get(quotes ?? ''),
      reply,
    };
  }

  #addLogged({ message, session, purpose, at, continues }: EventOf<'logged'>): void {
    const request = this.#enter(message, session, purpose, at);
    const previous = this.#byMessage.get(continues ?? '');
    request.logged ??= { continues: previous === request ? undefined : previous };
  }
}

function isOpen({ stop_reason, error }: Turn): boolean {
  return stop_reason === null && error === null;
}

function namedIn({ sessions }: Connection, id: string | null | undefined): Session | undefined {
  return sessions.findLast(({ usage }) => id && usage.native_session_id === id);
}

/** For a log that begins after its session was opened. */
function adopt({ sessions }: Connection, id: string | null | undefined): Session {
  const session = newSession();
  session.usage.native_session_id = id ?? null;
  sessions.push(session);
  return session;
}

/** An agent's message that names no session, or none that is known, is about the latest. */
function sessionIn(connection: Connection, id: string | null | undefined): Session {
  return namedIn(connection, id) ?? connection.sessions.at(-1) ?? adopt(connection, id);
}

function originIn(
  connection: number,
  session: Session,
  turn: Turn,
): NonNullable<TracedRequest['origin']> {
  const { settings, resolved_model, is_compacted: follows_compaction } = session;
  return { connection, session, turn, settings, resolved_model, follows_compaction };
}
