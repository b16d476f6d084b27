// The one judge. It holds each request against what the request that it continues left cached.
import {
  isJudgeable,
  isMainConversation,
  isOnClaude,
  lastWordsIn,
  type ModelRequest,
} from '../requests/request.ts';
import { turnsCachingOff } from '../requests/setup.ts';
import type { Count } from '../trace/tokens.ts';
import type { Diagnosis } from './causes.ts';
import type { Predecessors } from './continuation.ts';
import { differencesOf, type Difference } from './differences.ts';
import { divergencesOf } from './divergence.ts';
import { explain } from './explain.ts';
import { LIFETIMES, cacheMinimumOf } from './rules.ts';

/** "excused" is a miss that fails nothing: the entry had run out, or caching was off on purpose. */
export const OUTCOMES = ['hit', 'miss', 'excused', 'unjudged'] as const;

export const UNJUDGED_REASONS = [
  'first',
  'new_conversation',
  'aside',
  'untraced',
  'unreported',
] as const;
export type UnjudgedReason = (typeof UNJUDGED_REASONS)[number];

export interface JudgedRequest {
  request: ModelRequest;
  previous?: ModelRequest;
  /** The request that began its conversation. */
  first: ModelRequest;
  outcome: (typeof OUTCOMES)[number];
  /** Null unless the outcome is "unjudged". */
  unjudgedBecause: UnjudgedReason | null;
  reusable: Count;
  lost: Count;
  /** The part of the loss whose own lifetime had run out. */
  expired: number;
  expiry: Diagnosis | null;
  /** Why it read less than it could. Of a miss's causes, this is the first. */
  diagnosis: Diagnosis | null;
  /** Every cause of a miss. */
  differences: Difference[];
  /** It and `previous` both sent uncached a part of the prompt that could have been cached. */
  repeatsUncached: boolean;
}

/** How many of a request's cached tokens live for an hour; null if nothing says. */
function longLivedIn({ usage, read, cached }: ModelRequest, before: Count): Count {
  const { ephemeral_5m_input_tokens: short, ephemeral_1h_input_tokens: long } =
    usage.cache_creation;
  if (long) return cached === null ? null : cached - (short ?? 0);
  // What is only read keeps the lifetime that it had.
  return before === null ? (short ? 0 : null) : Math.min(before, read ?? 0);
}

/** The service never says that an entry ran out. That is worked out from the requests' times. */
function expiryAfter(elapsed: number): Diagnosis {
  return { name: elapsed > LIFETIMES['1h'] ? 'expired' : 'expired_early', evidence: 'inferred' };
}

/** How many of `reusable` tokens had run out. */
function expiredOf(elapsed: number, reusable: number, read: number, longLived: Count): number {
  if (elapsed > LIFETIMES['1h']) return reusable;
  if (!(elapsed > LIFETIMES['5m'])) return 0;
  if (longLived !== null) return reusable - longLived;
  // Old session files name no lifetime. Reading nothing at all is what the short one leads to.
  return read === 0 ? reusable : 0;
}

function repeatsUncached(request: ModelRequest, previous: ModelRequest): boolean {
  const [was, is] = [previous.cached, request.cached];
  const input = previous.usage.input_tokens;
  if (was === null || is === null || input === null || request.read === null) return false;
  const uncachedInBoth = Math.min(was + input - Math.max(was, is), request.usage.input_tokens ?? 0);
  return uncachedInBoth > cacheMinimumOf(request.usage.model ?? '');
}

/** A rewind that takes back an answer leaves its question to be joined with the next, so only what came before is kept. */
function isRewoundIntoTurn(request: ModelRequest, previous: ModelRequest): boolean {
  const { prompt, session } = request;
  if (
    !prompt ||
    !previous.prompt ||
    session !== previous.session ||
    previous.usage.stop_reason === null
  )
    return false;
  const hasAnswer = lastWordsIn(prompt).some(({ fingerprint }) =>
    previous.replies.includes(fingerprint),
  );
  return !hasAnswer && divergencesOf(request, previous)[0]?.was === lastWordsIn(previous.prompt)[0];
}

/** What a request passes on to the one that continues it. */
interface Lineage {
  longLived: Count;
  /** The request that began the conversation. */
  first: ModelRequest;
}

/** Fills in the outcome of a request that continues another. */
function weigh(
  judged: JudgedRequest,
  previous: ModelRequest,
  past: Lineage,
  predecessors: Predecessors,
  minReuse: number,
): void {
  const { request } = judged;
  const { read } = request;
  const isOff = turnsCachingOff(request.setup);
  const reusable = (isRewoundIntoTurn(request, previous) ? read : previous.cached) || null;
  judged.reusable = reusable;
  judged.repeatsUncached = !isOff && repeatsUncached(request, previous);
  if (reusable === null || read === null) return;

  const lost = Math.max(0, reusable - read);
  const isEnough = (missing: number): boolean => (reusable - missing) / reusable >= minReuse;
  judged.lost = lost;
  if (read > 0 && isEnough(lost)) {
    judged.outcome = 'hit';
    return;
  }
  if (isOff) {
    judged.outcome = 'excused';
    judged.diagnosis = { name: 'off_on_purpose', evidence: 'options' };
    return;
  }

  const elapsed = (request.at ?? NaN) - (previous.at ?? NaN);
  const expired = Math.min(lost, expiredOf(elapsed, reusable, read, past.longLived));
  if (expired > 0) judged.expiry = expiryAfter(elapsed);
  if (expired > 0 && isEnough(lost - expired)) {
    judged.outcome = 'excused';
    judged.expired = lost;
    judged.diagnosis = judged.expiry;
    return;
  }
  judged.outcome = 'miss';
  judged.expired = expired;
  const loss = { previous, predecessors, reusable, lost: lost - expired };
  judged.differences = differencesOf(explain([request, previous], past.first), loss);
  judged.diagnosis = judged.differences[0]?.diagnosis ?? null;
}

/** `hasBegun` says whether an earlier request began a conversation. */
function whyUnjudged(
  request: ModelRequest,
  predecessor: ModelRequest | 'untraced' | undefined,
  hasBegun: boolean,
): UnjudgedReason {
  if (!isJudgeable(request)) return 'aside';
  if (predecessor === 'untraced' || request.is_doubtful || predecessor?.is_doubtful)
    return 'untraced';
  if (request.read === null || predecessor?.cached === null) return 'unreported';
  if (request.resends) return 'aside';
  // After a request that cached nothing, this is the first with anything to keep.
  const isFirst = predecessor !== undefined || !hasBegun || request.purpose === 'subagent';
  return isFirst ? 'first' : 'new_conversation';
}

/** `minReuse` is the share of the reusable tokens that has to be read. With 0, any read will do. */
export function judgeRequests(
  requests: ModelRequest[],
  predecessors: Predecessors,
  minReuse: number,
): JudgedRequest[] {
  const lineages = new Map<ModelRequest | undefined, Lineage>();
  let hasBegun = false;
  return requests.map((request) => {
    const predecessor = predecessors.get(request);
    const previous = predecessor === 'untraced' ? undefined : predecessor;
    const past = lineages.get(previous) ?? { longLived: null, first: request };
    lineages.set(request, { longLived: longLivedIn(request, past.longLived), first: past.first });
    const judged: JudgedRequest = {
      request,
      previous,
      first: past.first,
      outcome: 'unjudged',
      unjudgedBecause: null,
      reusable: null,
      lost: null,
      expired: 0,
      expiry: null,
      diagnosis: null,
      differences: [],
      repeatsUncached: false,
    };
    if (previous) weigh(judged, previous, past, predecessors, minReuse);
    if (judged.outcome === 'unjudged')
      judged.unjudgedBecause = whyUnjudged(request, predecessor, hasBegun);
    hasBegun ||= isMainConversation(request) && isOnClaude(request) && request.read !== null;
    return judged;
  });
}

/** The share of its reusable tokens that a request read. */
export function reuseOf({
  reusable,
  lost,
}: Pick<JudgedRequest, 'reusable' | 'lost'>): number | null {
  return lost === null || !reusable ? null : 1 - lost / reusable;
}

/** Whether another Claude Code sent it than the request that it continues, as far as is known. */
export function followsRestart({ request, previous }: JudgedRequest): boolean {
  if (!previous) return false;
  if (request.process && previous.process) return request.process !== previous.process;
  return request.origin?.connection !== previous.origin?.connection;
}

export function isDecisive({ outcome }: Pick<JudgedRequest, 'outcome'>): boolean {
  return outcome === 'hit' || outcome === 'miss';
}

export interface ReuseSummary {
  lowest: number | null;
  passed: number;
  of: number;
}

export function reuseSummary(
  judged: Pick<JudgedRequest, 'outcome' | 'reusable' | 'lost'>[],
): ReuseSummary {
  const decisive = judged.filter(isDecisive);
  const lowest = decisive.reduce((least, one) => Math.min(least, reuseOf(one) ?? 1), 1);
  return {
    lowest: decisive.length > 0 ? lowest : null,
    passed: decisive.filter(({ outcome }) => outcome === 'hit').length,
    of: decisive.length,
  };
}
