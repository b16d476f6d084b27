// A trace is a list of these, in the order in which they happened. It is only ever appended to,
// holds facts alone, and is free of identifiers before it exists.
import type { Fault } from '../messages/fault.ts';
import type { StoredWarning } from '../messages/warnings.ts';
import type { AgentMessage } from './kept-agent.ts';
import type { ClientMessage } from './kept-client.ts';
import type { ApiMessage } from './kept-sdk.ts';
import type { Block, EncodedPrompt } from './prompt.ts';
import type { Tokens } from './tokens.ts';

export const PURPOSES = [
  'prompt',
  'tool_result',
  'subagent',
  'title',
  'suggestion',
  'other',
] as const;
export type Purpose = (typeof PURPOSES)[number];

export type Direction = 'sent' | 'received';

/** A message of a conversation, by its fingerprint. */
export interface Utterance {
  role: 'user' | 'assistant';
  fingerprint: string;
  characters: number;
}

/** A request to the simulator that was not for a model, or not for its host. */
export interface OtherRequest {
  kind: 'model' | 'other' | 'refused';
  target: string;
}

export type ConnectionEvent =
  /** A case's session can be opened ahead of its turn. Imported connections name their file. */
  | { type: 'opened'; is_ahead?: true; file?: number }
  | { type: 'due' }
  /** Claude Code's own log was working, and shows that no request left. */
  | { type: 'nothing_left' }
  /** The state of the git repository in which a session is opened. */
  | { type: 'workspace'; fingerprint: string }
  /** The runtime writes the local date into the prompt, so a prompt notes it. */
  | { type: 'sent'; message: ClientMessage; local_date?: string; quotes?: string }
  | { type: 'received'; message: AgentMessage }
  /** Messages of which nothing is kept but their kind. */
  | { type: 'omitted'; direction: Direction; kind: string; count: number }
  /** The end of the history that an agent replayed as it loaded a session. */
  | { type: 'replayed'; session: string | null; history: Utterance[] }
  /** The fingerprint of a turn's whole answer. */
  | { type: 'answered'; session: string | null; fingerprint: string }
  | { type: 'closed'; fault: Fault | null; stderr: string };

/** What happened between a request and the one before it, as a session file shows. */
export type Circumstance =
  'tools_listed' | 'tool_loaded' | 'thinking_began' | 'thinking' | 'interrupted';

/** What the counters of a request leave out. */
export const GAPS = [
  // Compactions beside it, which no session file has the request of.
  'compactions',
  // Tokens that only Claude Code's own totals show.
  'unseen_tokens',
  // 1 if its output count may be the one that its answer started with.
  'unfinished_outputs',
  // 1 if it gave a counter that cannot be true.
  'invalid_counters',
  // 1 if its counters are the sums of a whole turn.
  'turn_totals',
] as const;
export type Gaps = Record<(typeof GAPS)[number], number>;
export const NO_GAPS = Object.fromEntries(GAPS.map((gap) => [gap, 0])) as Readonly<Gaps>;

/** What --stress changes, as one request met it. Each is a fingerprint, and absent if it had none. */
export interface Surroundings {
  git_status?: string;
  claude_md?: string;
  new_day?: string;
}

/** What a rehearsal knows of the Claude Code that sent a request. */
export interface Sender {
  /** The same for all the requests of one process. */
  process?: string;
  /** A fingerprint of the system prompt that a client with no adapter gave it. */
  system_prompt?: string;
  surroundings?: Surroundings;
  /** How it was started, in its own word for that, such as "sdk-ts". */
  entry_point?: string;
}

/** Text of the client's that a request did not read, although an earlier conversation began with it too. */
export interface Unshared {
  tokens: number;
  /** Most of it stands in the system prompt. */
  is_in_system: boolean;
}

/** A request that left, as the simulator, the runtime's log or a session file has it. */
export interface RequestEvent extends Sender {
  type: 'request';
  session: string | null;
  purpose: Purpose;
  /** Only the runtime's log says which adapter a request came from. */
  connection?: number;
  /** A fingerprint of its file's name in that log. */
  log_file?: string;
  /** Its file in that log is missing or cut short, although its answer may have come. */
  is_body_lost?: true;
  model?: string;
  prompt?: EncodedPrompt;
  /** The fingerprint of an earlier question or answer that its prompt holds as pasted text. */
  quotes?: string;
  /** The size of text that stands twice in its prompt. */
  duplicate_tokens?: number;
  unshared?: Unshared;
  /** Its answer, unless that comes as a `response`; and the fingerprints of that answer's blocks. */
  message?: ApiMessage;
  replies?: string[];
  /** From a session file. `follows` is the message before it, and null where it begins. */
  transcript?: {
    follows: string | null;
    /** A rebuilt history's last answer, where no request stands behind it. */
    history?: Utterance[];
    setup?: Record<string, string>;
    after?: Circumstance[];
    gaps?: Partial<Gaps>;
    /** These three are for the requests of a log that an audit read. */
    is_logged?: true;
    is_compaction?: true;
    claimed?: Tokens;
  };
}

type ModelEvent =
  /** From here on, the simulator sees every request. */
  | { type: 'simulating' }
  /** Comes once, before the first prompt that holds the block. Blocks are numbered in this order. */
  | { type: 'block'; block: Block }
  | { type: 'block_text'; block: number; text: string }
  | RequestEvent
  /** From the runtime's log, which does not say what it answers, and gives 0 for a missing counter. */
  | { type: 'response'; connection: number; message: ApiMessage; replies: string[] }
  /** Newer releases' logs have an index, which does say so. */
  | { type: 'indexed'; log_file: string; message: string }
  | { type: 'unserved'; request: OtherRequest };

type RunEvent =
  /** Why the run ended, outside any connection. The first counts, unless the console died. */
  | { type: 'stopped'; fault: Fault }
  /** In a live run, the digest of the id that an alias stands for, by which a session file is matched. */
  | { type: 'aliased'; alias: string; digest: string }
  | { type: 'client_exited'; code: number | null }
  | { type: 'notice'; notice: StoredWarning }
  /** The names of what a client gave, and the runtime did not get. */
  | { type: 'set_aside'; names: string[] };

export type Fact = (ConnectionEvent & { connection: number }) | ModelEvent | RunEvent;

/** `at` is in epoch milliseconds, and null where an imported file has no times. */
export type TraceEvent = Fact & { at: number | null };
export type EventOf<Type extends TraceEvent['type']> = Extract<TraceEvent, { type: Type }>;
