// What ACP shows: connections, which hold sessions, which hold turns, which hold the model's answers.
import type { Fault } from '../messages/fault.ts';
import type { Gaps, Utterance } from '../trace/events.ts';
import type { AuthStatus, TokenFields } from '../trace/kept-agent.ts';
import type { WireUsage } from '../trace/kept-sdk.ts';
import type { Count } from '../trace/tokens.ts';
import type { Setup } from './setup.ts';
import type { RequestUsage, SessionUsage } from './usage.ts';

export interface MissReason {
  type: string;
  missed_tokens: Count;
}

export interface Answer {
  id: string;
  /** The place in the trace at which it first showed. */
  order: number;
  at: number | null;
  /** From whatever keeps a missing counter missing, or is all that there is. */
  usage?: RequestUsage;
  /** From the runtime's log. */
  logged?: RequestUsage;
  passes?: WireUsage['iterations'];
  gaps?: Partial<Gaps>;
  miss_reason?: MissReason;
  /** The fingerprints of its blocks. */
  replies: string[];
  connection?: number;
  /** Where the adapter's raw messages showed it. `agent` tells subagents apart. */
  streamed?: Origin & { agent: string | null };
}

/** Where a client asked for a request, and how the session stood then. */
export interface Origin {
  connection: number;
  session: Session;
  turn: Turn;
  setup: Setup;
  follows_reset: boolean;
}

export interface TurnError {
  code: number;
  kind: string | null;
  message: string;
}

export interface Turn {
  /** The place of its prompt in the trace. */
  order: number;
  /** Null where an imported file has no times. */
  sent_at: number | null;
  local_date: string | null;
  /** The fingerprints of the prompt's last text, and of the answer. */
  question: string | null;
  replies: string[];
  /** The fingerprint of an earlier question or answer that the prompt holds as pasted text. */
  quotes: string | null;
  /** Kept only where the console itself asked the question. */
  answer: string;
  stop_reason: string | null;
  error: TurnError | null;
  /** How the runtime itself says that the turn ended, where it does. */
  result: { is_error: boolean; http_status: number | null; cut: boolean } | null;
  /** Requests that the runtime announced. One that fails outright never gets a message id. */
  requests_begun: number;
  /** The place in the trace of each compaction during it. */
  compactions: number[];
  /** When the agent last wrote during it, where a log says. */
  seen_at: number | null;
  /** The HTTP status before each retry. Null where the connection itself failed. */
  retry_statuses: (number | null | undefined)[];
  /** The main conversation's, as the raw messages showed them. */
  answers: Answer[];
  token_fields: Record<
    'prompt_response' | 'result_meta' | 'meta_quota' | 'usage_update',
    TokenFields
  > & {
    /** One for each model call. */
    chunk_meta: TokenFields[];
  };
  /** The names of counters that came as something other than a count. */
  invalid_counters: string[];
  context: { used: Count; size: Count } | null;
  cost: { amount: number; currency: string | null } | null;
}

/** A native session as one connection saw it. */
export interface Session {
  id: string | null;
  /** Whether it was loaded, resumed or forked, and so has a past. */
  is_reopened: boolean;
  turns: Turn[];
  setup: Setup;
  totals: SessionUsage['runtime'];
  /** What the agent replayed as it loaded the session. */
  history: Utterance[];
  forked_from: string | null;
  /** A compaction or /clear has come since the last request. */
  is_reset: boolean;
  overage: 'possible' | 'in_use' | null;
  /** The service said that a plan limit was reached, whether or not it then answered. */
  limit_reached: boolean;
}

export interface Connection {
  sessions: Session[];
  client: { name: string; version: string | null } | null;
  protocol_version: number | null;
  agent_version: string | null;
  claude_code_version: string | null;
  auth_methods: string[];
  /** Who the agent has said would pay, in order. */
  payers: AuthStatus[];
  key_source: string | null;
  /** What the agent asked of the client. */
  asked_methods: string[];
  /** The latest error in answer to anything but a prompt. */
  error: TurnError | null;
  /** Why the console ended the connection, if it did so early. */
  fault: Fault | null;
  ended: boolean;
  /** The end of what the agent wrote there, once it has ended. */
  stderr: string;
  /** Claude Code's own log shows that no request left, whatever prompts were passed on. */
  has_sent_nothing: boolean;
  /** It was opened ahead, and its turn has not come. */
  is_waiting: boolean;
  /** Of an import. */
  file: number | null;
  /** The fingerprint of the git status at each opening of a session. */
  workspaces: string[];
}

export function newConnection(): Connection {
  return {
    sessions: [],
    client: null,
    protocol_version: null,
    agent_version: null,
    claude_code_version: null,
    auth_methods: [],
    payers: [],
    key_source: null,
    asked_methods: [],
    error: null,
    fault: null,
    ended: false,
    stderr: '',
    has_sent_nothing: false,
    is_waiting: false,
    file: null,
    workspaces: [],
  };
}

export function newSession(): Session {
  return {
    id: null,
    is_reopened: false,
    turns: [],
    setup: {},
    totals: { usage: null, model_usage: {}, estimated_cost_usd: null },
    history: [],
    forked_from: null,
    is_reset: false,
    overage: null,
    limit_reached: false,
  };
}

export function newTurn(): Turn {
  return {
    order: 0,
    sent_at: null,
    local_date: null,
    question: null,
    replies: [],
    quotes: null,
    answer: '',
    stop_reason: null,
    error: null,
    result: null,
    requests_begun: 0,
    compactions: [],
    seen_at: null,
    retry_statuses: [],
    answers: [],
    token_fields: {
      prompt_response: {},
      result_meta: {},
      meta_quota: {},
      usage_update: {},
      chunk_meta: [],
    },
    invalid_counters: [],
    context: null,
    cost: null,
  };
}

/** The text of a failed turn is the runtime's own account of the failure, and not an answer. */
export function answerOf(session: Session | null | undefined): string | null {
  const turn = session?.turns.at(-1);
  return !turn || turn.error || turn.result?.is_error ? null : turn.answer;
}

export function isOpen({ stop_reason, error }: Turn): boolean {
  return stop_reason === null && error === null;
}

/** How many requests the stream implies: those that were announced or answered, and at least one. */
export function impliedRequests({ requests_begun, answers }: Turn): number {
  return Math.max(1, requests_begun, answers.length);
}

export function lastStopReason({ answers }: Turn): string | null {
  return answers.at(-1)?.usage?.stop_reason ?? null;
}
