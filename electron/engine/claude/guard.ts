import type { Fault } from '#shared/reasons.ts';
import type { Consent } from '#shared/run/options.ts';
import { keyFault, overageFault, sessionPayerFault } from '#shared/run/payer.ts';
import type { Session } from '#shared/usage/session.ts';
import { runawayFault, turnFault } from '#shared/usage/turn-fault.ts';
import type { AuthStatus } from '#shared/wire/agent-message.ts';
import type { Guard } from '../acp/conversation.ts';

/** Keeps a Claude Code session to what the operator agreed to: one request a prompt, on the plan. */
export function spendGuard(session: Session, consent: Consent, setAside: string[]): Guard {
  const statuses: AuthStatus[] = [];
  return {
    beforePrompt(): Fault | null {
      const previous = session.turns.at(-1);
      return (
        sessionPayerFault(statuses, setAside) ??
        overageFault(consent, [session]) ??
        (previous ? turnFault(previous) : null)
      );
    },
    onMessage(message): Fault | null {
      if (!('params' in message)) return null;
      if (message.method === '_auth/status_update') statuses.push(message.params.authStatus);
      const sdkMessage = message.method === '_claude/sdkMessage' ? message.params.message : null;
      const turn = session.turns.at(-1);
      return (
        keyFault(sdkMessage?.type === 'system' ? sdkMessage.apiKeySource : null) ??
        (turn ? runawayFault(session, turn) : null)
      );
    },
  };
}
