// The model requests of a trace, whichever of its sources showed them.
import type { Prompt } from '../cache/prompt.ts';
import { trustedFigures } from './dialects.ts';
import type { Purpose } from './events.ts';
import type { SessionSettings } from './session-settings.ts';
import type { Session, Turn } from './session.ts';
import { COUNTERS } from './tokens.ts';
import type { ModelRequest } from './usage.ts';

export interface TracedRequest {
  session: string | null;
  purpose: Purpose;
  at: number | null;
  usage: ModelRequest;
  /** Where the client asked for it over ACP. */
  origin?: {
    connection: number;
    session: Session;
    turn: Turn;
    settings: SessionSettings;
    resolved_model: string | null;
    follows_compaction: boolean;
  };
  /** Where the simulator served it. `connection` is the one that was opened last. */
  served?: {
    connection: number;
    prompt: Prompt;
    quotes: TracedRequest | undefined;
    reply: string | null;
  };
  /** Where a session file holds it. */
  logged?: { continues: TracedRequest | undefined };
  /** It stands for a turn until a request of that turn shows. */
  is_placeholder?: boolean;
}

export function isConversation({ purpose }: Pick<TracedRequest, 'purpose'>): boolean {
  return purpose === 'prompt' || purpose === 'tool_result';
}

/** Where no raw message came, the turn's totals are all that is known of its requests. */
function withTotals(request: TracedRequest, turn: Turn, session: Session): TracedRequest {
  const figures = trustedFigures(turn, session)?.figures;
  return figures ? { ...request, usage: { ...request.usage, ...figures.tokens } } : request;
}

/** In order. A prompt implies a request, unless the runtime ended its turn without announcing one. */
export function requestsIn({ requests }: { requests: TracedRequest[] }): TracedRequest[] {
  return requests.flatMap((request) => {
    if (!request.is_placeholder || !request.origin) return request;
    const { turn, session } = request.origin;
    const isLocal = turn.result?.is_error === false && turn.requests_begun === 0;
    return isLocal ? [] : withTotals(request, turn, session);
  });
}

export function isTurnTotal({ is_placeholder = false, usage }: TracedRequest): boolean {
  return is_placeholder && COUNTERS.some((counter) => usage[counter] !== null);
}
