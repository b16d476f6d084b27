// One ACP session from start to end. Every case, in every mode, and every probe goes through here.
import { PROTOCOL_VERSION, RequestError, type ClientContext } from '@agentclientprotocol/sdk';
import { LIMITS } from '#shared/limits.ts';
import { Stop, throwIfFault, type Fault } from '#shared/reasons.ts';
import type { CaseLog } from '#shared/run/record.ts';
import { observe, turnError } from '#shared/usage/observe.ts';
import { newTurn, type Session } from '#shared/usage/session.ts';
import { errorFault } from '#shared/usage/turn-fault.ts';
import type { AgentError, AgentMessage } from '#shared/wire/agent-message.ts';
import packageJson from '../../../package.json' with { type: 'json' };
import { faultOf, stopOf } from '../context.ts';
import { GRACE_MS } from '../process/child.ts';
import type { Step } from '../replay/recording.ts';
import type { Intake } from './intake.ts';
import { Link } from './link.ts';
import type { Peer } from './peer.ts';

/** Long enough for a cancelled request's last usage to arrive. */
const CANCEL_GRACE_MS = 1_000;

export interface Script {
  method: 'session/new' | 'session/load' | 'session/resume';
  /** Absent for a new session, which the agent names. */
  sessionId?: string;
  cwd: string;
  meta: Record<string, unknown>;
  prompts: string[];
  /** Awaited after each turn, while the agent still runs. */
  afterTurn?: (sessionId: string) => Promise<unknown>;
}

/** Decides whether more may be spent. */
export interface Guard {
  beforePrompt: () => Fault | null;
  /** A fault here kills the agent at once. */
  onMessage: (message: AgentMessage) => Fault | null;
}

export interface Conversation {
  peer: Peer;
  script: Script;
  guard: Guard;
  /** Filled in as messages arrive. */
  session: Session;
  intake: Intake;
  timeoutSeconds: number;
  signal: AbortSignal;
  onMessage: (message: AgentMessage, log: () => CaseLog) => void;
  /** Called once a turn is in `session` and before its prompt is sent; may reject to prevent that. */
  onPrompt: () => Promise<void>;
}

export interface Ending {
  steps: Step[];
  log: CaseLog;
}

async function open(agent: ClientContext, script: Script): Promise<string> {
  const { protocolVersion } = await agent.request('initialize', {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
    clientInfo: { name: packageJson.name, version: packageJson.version },
  });
  if (protocolVersion !== PROTOCOL_VERSION) {
    const spoken =
      typeof protocolVersion === 'number' ? `version ${protocolVersion}` : 'no version';
    throw new Stop(
      'protocol_unsupported',
      `It names ${spoken}, and the console ${PROTOCOL_VERSION}`,
    );
  }
  const { method, sessionId, cwd, meta } = script;
  const params = { sessionId, cwd, mcpServers: [], _meta: meta };
  const opened = await agent.request<{ sessionId?: unknown } | null>(method as string, params);
  const id = sessionId ?? opened?.sessionId;
  if (typeof id !== 'string') throw new Stop('adapter_protocol', 'The new session had no id');
  return id;
}

export async function converse(conversation: Conversation): Promise<Ending> {
  const { peer, script, guard, session, intake, timeoutSeconds, signal } = conversation;
  let { sessionId } = script;
  if (sessionId) session.usage.native_session_id = intake.alias('session', sessionId);
  let lastError: AgentError | undefined;

  // The first reason to end is the one that counts; null is a normal end.
  const { promise: ending, resolve: end } = Promise.withResolvers<Fault | null>();
  const fail = (error: unknown): void => end(faultOf(error, intake.scrubber));
  let isOver = false;
  let isUnsent = false;

  const link: Link = new Link(peer, intake, (message) => {
    observe(session, message);
    if ('error' in message) lastError = message.error;
    if (Object.keys(session.usage.requests).length > LIMITS.requestsPerSession) {
      throw new Stop('output_too_large', `It made over ${LIMITS.requestsPerSession} requests`);
    }
    const fault = guard.onMessage(message);
    if (fault) {
      void peer.end(0);
      end(fault);
    }
    conversation.onMessage(message, () => link.log());
  });
  const { agent } = link.client;

  const late = new Stop('timeout', `The limit is ${timeoutSeconds} s`);
  const startClock = (): NodeJS.Timeout => setTimeout(fail, timeoutSeconds * 1000, late);
  let clock = startClock();
  const onAbort = (): void => fail(stopOf(signal));
  signal.addEventListener('abort', onAbort);
  if (signal.aborted) onAbort();

  async function play(): Promise<void> {
    sessionId = await open(agent, script);
    for (const text of script.prompts) {
      if (isOver) return;
      link.releaseAnswer();
      throwIfFault(guard.beforePrompt());
      session.turns.push(newTurn(new Date()));
      isUnsent = true;
      clearTimeout(clock);
      await conversation.onPrompt();
      // The work may have ended while the store was waited for.
      if (isOver) return;
      isUnsent = false;
      clock = startClock();
      await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
      await script.afterTurn?.(sessionId);
    }
  }

  const listening = link.listen().catch(fail);
  play().then(
    () => end(null),
    (error: unknown) => {
      if (!(error instanceof RequestError) || !lastError) return fail(error);
      // A failed turn keeps its own error, and is judged by it.
      end(session.turns.length > 0 ? null : errorFault(turnError(lastError)));
    },
  );

  session.fault = await ending;
  isOver = true;
  if (isUnsent) session.turns.pop();
  clearTimeout(clock);
  signal.removeEventListener('abort', onAbort);
  if (session.fault && sessionId && session.turns.length > 0) {
    await agent.notify('session/cancel', { sessionId }).catch(() => {});
  }
  await peer.end(session.fault ? CANCEL_GRACE_MS : GRACE_MS);
  await listening;
  link.client.close();
  return { steps: link.steps, log: link.log() };
}
