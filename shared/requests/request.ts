// The record that everything else is made from: one model request.
import { LIMITS } from '../base/limits.ts';
import { isOtherVendors } from '../base/models.ts';
import type { Gaps, Purpose, RequestEvent, Sender, Unshared } from '../trace/events.ts';
import type { WireUsage } from '../trace/kept-sdk.ts';
import { backwards, type Block, type Prompt } from '../trace/prompt.ts';
import type { Count, Tokens } from '../trace/tokens.ts';
import type { Answer, MissReason, Origin } from './connection.ts';
import type { Setup } from './setup.ts';
import type { RequestUsage } from './usage.ts';

export interface ModelRequest extends Omit<Sender, 'system_prompt'> {
  /** When it was sent. */
  at: number | null;
  session: string | null;
  /** The number of the adapter that it came from, where that is known. */
  connection?: number;
  /** Its session, or its subagent. Null where only its prompt can tell. */
  conversation: string | null;
  purpose: Purpose;
  /** The alias of its answer; null if none came. */
  message: string | null;
  usage: RequestUsage;
  /** What it read from the cache as it began, and what it left there. */
  read: Count;
  cached: Count;
  /** The service's own word on a miss. */
  miss_reason?: MissReason;
  prompt?: Prompt;
  /** The fingerprints of its answer, and of an earlier one that its prompt holds as pasted text. */
  replies: string[];
  quotes?: string;
  duplicate_tokens?: number;
  unshared?: Unshared;
  setup: Setup;
  /** The unfinished request whose very prompt it sends again. */
  resends?: ModelRequest;
  transcript?: RequestEvent['transcript'];
  /** What ACP adds, where it came through a relay or our own client. */
  origin?: Origin;
  /** Its counters are the sums of a whole turn, as nothing showed single requests. */
  is_turn_total: boolean;
  /** It is an advisor's pass within the request before it, and did not leave by itself. */
  is_pass?: true;
  passes?: WireUsage['iterations'];
  /** Its counters may be those of another request, which ran beside it. */
  is_doubtful?: true;
  gaps?: Partial<Gaps>;
  /** A log showed it, without its counters. Its conversation begins anew after it. */
  is_compaction?: true;
  /** Claude Code's own totals, on the last request of a process. */
  claimed?: Tokens;
}

/** A `request` event, with what the trace knew as it came. */
export interface Departure extends Omit<RequestEvent, 'type' | 'prompt' | 'message' | 'replies'> {
  order: number;
  at: number | null;
  prompt?: Prompt;
  answer?: Answer;
  origin?: Origin;
}

export function isMainConversation({ purpose }: { purpose: Purpose }): boolean {
  return purpose === 'prompt' || purpose === 'tool_result';
}

/** Titles, suggestions and compactions are not. */
export function isConversation(request: { purpose: Purpose }): boolean {
  return isMainConversation(request) || request.purpose === 'subagent';
}

export function hasLeft({ is_pass }: ModelRequest): boolean {
  return !is_pass;
}

/** Another vendor's model has its own cache rules. Whatever a seen prompt names, Claude's apply. */
export function isOnClaude({ prompt, usage }: ModelRequest): boolean {
  return prompt !== undefined || !isOtherVendors(usage.model);
}

const words = new WeakMap<Prompt, Block[]>();

/** What the user, the model and the tools last said in a prompt, latest first. */
export function lastWordsIn(prompt: Prompt): Block[] {
  let said = words.get(prompt);
  if (said) return said;
  words.set(prompt, (said = []));
  for (const block of backwards(prompt)) {
    const { role, kind, label } = block;
    const isSaid =
      (role === 'user' || role === 'assistant') &&
      label !== 'context' &&
      !kind.endsWith('thinking');
    if (isSaid && said.push(block) === LIMITS.historyBlocks) break;
  }
  return said;
}

export function isJudgeable(request: ModelRequest): boolean {
  return isConversation(request) && isOnClaude(request);
}
