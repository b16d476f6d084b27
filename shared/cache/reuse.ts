// The one rule for reuse, and its application to each request.
import { HOUR, MINUTE } from '../time.ts';
import type { TracedRequest } from '../trace/requests.ts';
import { exactSum, type Count } from '../trace/tokens.ts';
import type { ModelRequest } from '../trace/usage.ts';
import { causeNamed, type Cause } from './causes.ts';
import { continuationsOf } from './continuation.ts';
import { causeOf } from './explain.ts';

export const LIFETIMES = { '5m': 5 * MINUTE, '1h': HOUR };

export type Tier = '1h' | '5m' | 'mixed';

/** The lifetime of these requests' cache writes; null if they wrote none or did not say. */
export function tierOf(requests: ModelRequest[]): Tier | null {
  const short = requests.some(({ cache_creation }) => cache_creation.ephemeral_5m_input_tokens);
  const long = requests.some(({ cache_creation }) => cache_creation.ephemeral_1h_input_tokens);
  if (short) return long ? 'mixed' : '5m';
  return long ? '1h' : null;
}

/** An unreported tier proves nothing, so it gets the longer lifetime. */
export function isPastLifetime(tier: Tier | null, elapsedMs: number): boolean {
  return elapsedMs > LIFETIMES[tier === '5m' || tier === 'mixed' ? '5m' : '1h'];
}

/** With a share of 0, any read will do, but there has to be one. */
export function isEnoughReuse(reuse: number, minReuse: number): boolean {
  return reuse > 0 && reuse >= minReuse;
}

/** "excused" is a miss that fails nothing: the entry had run out, or caching was off on purpose. */
export const OUTCOMES = ['hit', 'miss', 'excused', 'unjudged'] as const;

export interface JudgedRequest {
  request: TracedRequest;
  previous: TracedRequest | undefined;
  outcome: (typeof OUTCOMES)[number];
  reusable: Count;
  lost: Count;
  cause: Cause | null;
}

/** A session file turns a missing counter into 0, so two zeros there show nothing. */
function readBy({ usage, logged }: TracedRequest): Count {
  const isBlank = logged && !usage.cache_read_input_tokens && !usage.cache_creation_input_tokens;
  return isBlank ? null : usage.cache_read_input_tokens;
}

export function judgeRequests(
  requests: TracedRequest[],
  minReuse: number,
  continued: Map<TracedRequest, TracedRequest> = continuationsOf(requests),
): JudgedRequest[] {
  /** A request that only reads renews an entry with the lifetime that it had. */
  const tiers = new Map<TracedRequest | undefined, Tier | null>();
  return requests.map((request) => {
    const previous = continued.get(request);
    const tier = tiers.get(previous) ?? null;
    tiers.set(request, tierOf([request.usage]) ?? tier);
    const { cache_creation_input_tokens: written = null, cache_read_input_tokens: kept = null } =
      previous?.usage ?? {};
    const reusable = exactSum([written, kept]) || null;
    const read = readBy(request);
    const judged = { request, previous, reusable, cause: null };
    if (!previous || reusable === null || read === null)
      return { ...judged, outcome: 'unjudged', lost: null };

    const lost = Math.max(0, reusable - read);
    if (isEnoughReuse(read / reusable, minReuse)) return { ...judged, outcome: 'hit', lost };
    const elapsed = (request.at ?? NaN) - (previous.at ?? NaN);
    const excuse = request.origin?.settings.is_caching_off
      ? causeNamed('off_on_purpose')
      : isPastLifetime(tier, elapsed) && causeNamed('expired');
    return {
      ...judged,
      outcome: excuse ? 'excused' : 'miss',
      lost,
      cause: excuse || causeOf(request, previous),
    };
  });
}
