// Our own client: one session from start to end. Every case, in every mode, and every probe is a
// script for it.
import { addAbortListener } from 'node:events';
import {
  PROTOCOL_VERSION,
  RequestError,
  type AnyMessage,
  type ClientContext,
} from '@agentclientprotocol/sdk';
import { Stop, throwIfFault, type Fault } from '#shared/messages/fault.ts';
import { formatCount } from '#shared/base/figures.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { newConnection, type Turn } from '#shared/requests/connection.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { errorFault } from '#shared/requests/turn-fault.ts';
import { breachOf, refusalOf, type SpendRules } from '#shared/spending/gate.ts';
import { contentBlocks, type Content, type ContentBlock } from '#shared/thread/thread.ts';
import packageJson from '../../../package.json' with { type: 'json' };
import { faultOf, stopOf } from '../context/context.ts';
import { GRACE_MS } from '../platform/child.ts';
import type { CountedLog } from '../request-log/counted-log.ts';
import { Autosave } from '../store/autosave.ts';
import { Redactor } from '../trace/redactor.ts';
import { Tap, type TraceSink } from '../trace/tap.ts';
import { connectClient, type Client } from './client.ts';
import type { Echoes, Peer } from './peer.ts';

/** Long enough for a cancelled request's last usage to arrive. */
const CANCEL_GRACE_MS = 1_000;

export interface Script {
  method: 'session/new' | 'session/load' | 'session/resume';
  /** Absent for a new session, which the agent names. */
  sessionId?: string;
  cwd: string;
  meta: Record<string, unknown>;
  prompts: Content[];
  /** How much the agent may send beyond the usual limits, since it replays a loaded history. */
  echoes?: Echoes;
  /** Awaited once the session is open. */
  beforePrompts?: () => Promise<void>;
  /** Awaited after each turn, while the agent still runs. */
  afterTurn?: (sessionId: string, turns: Turn[]) => Promise<unknown>;
}

export interface ScriptedSession {
  peer: Peer;
  script: Script;
  /** Null for an agent that is not Claude Code, of whose spending nothing is known. */
  rules: SpendRules | null;
  recorder: Autosave & TraceSink & { ledger: Ledger };
  redactor: Redactor;
  timeoutSeconds: number;
  /** Live, the runtime's log of this adapter's requests. */
  requests?: CountedLog;
  /** For a session that opens ahead. It gives false if the session's turn never comes. */
  turn?: Promise<boolean>;
}

function toAcp({ type, text, source }: ContentBlock): object {
  if (type !== 'image') return { type, text };
  const { data, media_type: mimeType } = source as Record<string, string>;
  return { type, data, mimeType };
}

const GREETING = {
  protocolVersion: PROTOCOL_VERSION,
  clientCapabilities: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
  clientInfo: { name: packageJson.name, version: packageJson.version },
};

async function open(agent: ClientContext, script: Script): Promise<string> {
  const greeting: { protocolVersion?: unknown } | null = await agent.request(
    'initialize',
    GREETING,
  );
  const version = greeting?.protocolVersion ?? PROTOCOL_VERSION;
  if (version !== PROTOCOL_VERSION) {
    throw new Stop(
      'protocol_unsupported',
      `It uses version ${JSON.stringify(version)}, and ACP Qualify uses version ${PROTOCOL_VERSION}`,
    );
  }
  const { method, sessionId, cwd, meta } = script;
  const opened = await agent.request<{ sessionId?: unknown } | null>(method as string, {
    sessionId,
    cwd,
    mcpServers: [],
    _meta: meta,
  });
  const id = sessionId ?? opened?.sessionId;
  if (typeof id !== 'string') throw new Stop('adapter_protocol', 'The new session had no id');
  return id;
}

/** Joins an ACP client to the peer, through the tap. `onMessage` follows each of the peer's. */
function connect(
  { peer, recorder, script, requests }: ScriptedSession,
  tap: Tap,
  onMessage: () => void,
): Client & { listen: () => Promise<void> } {
  let awaited: unknown;
  const client = connectClient((message) => {
    const kept = tap.sent(message);
    if ('method' in message && 'id' in message) awaited = message.id;
    // Should the console die now, the store already says that a prompt may have left.
    if (kept?.method === 'session/prompt') recorder.flush().catch(() => {});
    peer.send(message, kept);
  });

  async function listen(): Promise<void> {
    const most = LIMITS.messages + (script.echoes?.messages ?? 0);
    let count = 0;
    for await (const raw of peer.messages) {
      count += 1;
      if (count > most)
        throw new Stop('output_too_large', `It sent over ${formatCount(most)} messages`);
      const { id, method } = (raw ?? {}) as { id?: unknown; method?: unknown };
      const isResponse = typeof method !== 'string';
      if (isResponse && (awaited === undefined || id !== awaited)) {
        tap.omit('received', 'response to an unknown request');
        continue;
      }
      requests?.log.read();
      const kept = tap.received(raw);
      if (isResponse && !kept) throw new Stop('adapter_protocol', 'A response was malformed');
      if (isResponse) awaited = undefined;
      onMessage();
      // The client gets the original, as it has to answer with the agent's own ids.
      if (kept && 'id' in kept) client.deliver({ ...(raw as AnyMessage), jsonrpc: '2.0' });
    }
  }
  return { ...client, listen };
}

async function runScript(session: ScriptedSession): Promise<void> {
  const { peer, script, rules, recorder, redactor, timeoutSeconds, requests, turn } = session;
  const { ledger, signal } = recorder;
  const number = ledger.connections.length;
  const tap = new Tap(number, redactor, recorder, turn && { is_ahead: true });
  // Aliases then follow the order of the cases, whichever adapter is ready first.
  if (script.sessionId) redactor.alias('session', script.sessionId);
  const connection = ledger.connections[number] ?? newConnection();
  const turns = (): Turn[] => connection.sessions[0]?.turns ?? [];

  // The first reason to end is the one that counts; null is a normal end.
  const { promise: ending, resolve: end } = Promise.withResolvers<Fault | null>();
  const fail = (error: unknown): void => end(faultOf(error, redactor.scrubber));
  function enforceRules(): void {
    const isFlood = Number(turns().at(-1)?.answers.length) > LIMITS.requestsPerSession;
    const breach: Fault | null = isFlood
      ? { code: 'output_too_large', detail: `It made over ${LIMITS.requestsPerSession} requests` }
      : rules && breachOf(rules, ledger, connection);
    if (!breach) return;
    void peer.end(0);
    end(breach);
  }
  const { agent, listen, close } = connect(session, tap, enforceRules);
  if (requests) requests.onChange = enforceRules;

  const startClock = (): NodeJS.Timeout =>
    setTimeout(
      fail,
      timeoutSeconds * 1000,
      new Stop('timeout', `The limit is ${timeoutSeconds} s`),
    );
  let clock = startClock();
  const listeningForAbort = addAbortListener(signal, () => fail(stopOf(signal)));
  let { sessionId } = script;
  let isOver = false;

  async function play(): Promise<void> {
    sessionId = await open(agent, script);
    if (turn) {
      clearTimeout(clock);
      if (!(await turn)) return;
    }
    if (isOver) return;
    await script.beforePrompts?.();
    for (const content of script.prompts) {
      clearTimeout(clock);
      await recorder.flush();
      if (isOver) return;
      throwIfFault(rules && refusalOf(rules, ledger, connection));
      clock = startClock();
      await agent.request('session/prompt', {
        sessionId,
        prompt: contentBlocks(content).map(toAcp),
      });
      await script.afterTurn?.(sessionId, turns());
    }
  }

  void turn?.then((hasCome) => hasCome || end(null));
  const listening = listen().catch(fail);
  play().then(
    () => end(null),
    (error: unknown) => {
      // A failed turn keeps its own error, and is judged by it.
      if (error instanceof RequestError && turns().at(-1)?.error) return end(null);
      return error instanceof RequestError && connection.error
        ? end(errorFault(connection.error))
        : fail(error);
    },
  );

  const fault = await ending;
  isOver = true;
  clearTimeout(clock);
  listeningForAbort[Symbol.dispose]();
  if (fault && sessionId && turns().length > 0)
    await agent.notify('session/cancel', { sessionId }).catch(() => {});
  await peer.end(fault ? CANCEL_GRACE_MS : GRACE_MS);
  await listening;
  close();
  requests?.close();
  tap.close(fault, peer.stderr());
}

export function playScript(session: ScriptedSession): Promise<void> {
  return session.recorder.whileGuarding(() => runScript(session));
}
