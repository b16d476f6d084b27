// The one spend gate. It keeps any client, ours or a watched one, to what the operator agreed to.
import type { Fault } from '../messages/fault.ts';
import { isOpen, type Connection } from '../requests/connection.ts';
import type { Ledger } from '../requests/ledger.ts';
import { runawayFault, turnFault } from '../requests/turn-fault.ts';
import type { Consent } from './consent.ts';
import { keyFault, overageFault, sessionPayerFault } from './payer.ts';

export interface SpendRules extends Pick<Consent, 'credits'> {
  /** The variables that sessions are isolated from. */
  setAside: string[];
  /** How many model requests may leave in all, whoever makes them. */
  limit: number;
  /** Our own client also allows only one request for each prompt. */
  isOnePerPrompt: boolean;
}

const LIMIT_REACHED: Fault = { code: 'request_limit' };

/** What the service has said, in any session, that must end the spending. */
function serviceFault(rules: SpendRules, { sessionsWithAlerts: sessions }: Ledger): Fault | null {
  // Past the plan's limit, overage is what the operator has allowed.
  const isAtLimit = sessions.some(({ limit_reached, overage }) => limit_reached && !overage);
  return (
    overageFault(rules, sessions) ??
    (isAtLimit ? { code: 'rate_limited', detail: 'You reached a limit of your plan' } : null)
  );
}

/** Why no further prompt may leave. */
export function refusalOf(rules: SpendRules, ledger: Ledger, connection: Connection): Fault | null {
  const previous = rules.isOnePerPrompt && connection.sessions.at(-1)?.turns.at(-1);
  const isUsedUp =
    rules.limit < Infinity && ledger.requestCount + ledger.waitingPrompts >= rules.limit;
  // Version 2 has no raw messages, which carry the signs of overage.
  const isUnguarded = rules.credits !== null && (connection.protocol_version ?? 1) > 1;
  return (
    (isUnguarded
      ? {
          code: 'protocol_unsupported',
          detail: 'With ACP version 2, a live watch cannot detect overage',
        }
      : null) ??
    sessionPayerFault(connection.payers, rules.setAside) ??
    (previous ? turnFault(previous) : null) ??
    serviceFault(rules, ledger) ??
    (isUsedUp ? LIMIT_REACHED : null)
  );
}

/** Why the runtime has to be ended at once, in the middle of a turn or between two. */
export function breachOf(rules: SpendRules, ledger: Ledger, connection: Connection): Fault | null {
  const { key_source, sessions } = connection;
  if (ledger.hasStrayAnswer)
    return {
      code: 'rehearsal_not_isolated',
      detail: 'Claude Code received an answer that did not come from the simulator',
    };
  const turns = sessions.flatMap((session) => session.turns.at(-1) ?? []);
  // Our own client's runtime starts nothing by itself, so its last answer may still come in.
  const fault =
    keyFault(key_source) ??
    (rules.isOnePerPrompt
      ? turns.flatMap((turn) => runawayFault(turn) ?? [])[0]
      : serviceFault(rules, ledger));
  if (fault || rules.limit === Infinity) return fault ?? null;
  // A tool's result is sure to be one more request, which need not be waited for.
  const isAboutToSend =
    ledger.running.isToolCalledOn(ledger.connections.indexOf(connection)) && turns.some(isOpen);
  const count = isAboutToSend ? ledger.requestCount + 1 : ledger.requestCount;
  return count > rules.limit ? LIMIT_REACHED : null;
}
