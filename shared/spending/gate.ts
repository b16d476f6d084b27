// The one spend gate. It keeps any client, ours or a watched one, to what the operator agreed to.
import type { Fault } from '../fault.ts';
import { formatCount } from '../figures.ts';
import type { Consent } from '../run/options.ts';
import { Ledger } from '../trace/ledger.ts';
import { requestsIn } from '../trace/requests.ts';
import { reportedRequests, type Connection } from '../trace/session.ts';
import { runawayFault, turnFault } from '../trace/turn-fault.ts';
import { keyFault, overageFault, sessionPayerFault } from './payer.ts';

export interface SpendRules extends Pick<Consent, 'credits'> {
  /** The variables that sessions are isolated from. */
  setAside: string[];
  /** Our own client allows one request for each prompt; a watched one, so many in all. */
  requests: 'one_per_prompt' | number;
}

/** Why no further prompt may leave. */
export function refusalOf(rules: SpendRules, ledger: Ledger, connection: Connection): Fault | null {
  const fault =
    sessionPayerFault(connection.payers, rules.setAside) ?? overageFault(rules, ledger.sessions);
  if (fault) return fault;
  if (rules.requests === 'one_per_prompt') {
    const previous = connection.sessions.at(-1)?.turns.at(-1);
    return previous ? turnFault(previous) : null;
  }
  const { length } = requestsIn(ledger);
  return length < rules.requests
    ? null
    : {
        code: 'request_limit',
        detail: `${formatCount(length)} of ${formatCount(rules.requests)} had been sent`,
      };
}

/** Why the agent has to be ended at once, in the middle of a turn. */
export function breachOf(rules: SpendRules, { key_source, sessions }: Connection): Fault | null {
  const faults = sessions.flatMap((session) => {
    const turn = session.turns.at(-1);
    if (!turn) return [];
    if (rules.requests === 'one_per_prompt') return runawayFault(session, turn) ?? [];
    const goesOn =
      turn.stop_reason === null &&
      reportedRequests(session, turn).at(-1)?.stop_reason === 'tool_use';
    return (goesOn && overageFault(rules, [session])) || [];
  });
  return keyFault(key_source) ?? faults[0] ?? null;
}
