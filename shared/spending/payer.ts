// Who pays for a request, and whether that is what the operator agreed to.
import type { Fault } from '../messages/fault.ts';
import type { CreditsSwitch } from '../plan-usage/from-runtime.ts';
import type { Session } from '../requests/connection.ts';
import type { AuthStatus } from '../trace/kept-agent.ts';
import type { Consent } from './consent.ts';
import { OTHER_PAYERS } from './payer-variables.ts';

export interface Login {
  loggedIn: boolean;
  authMethod?: string | null;
  apiProvider?: string | null;
  apiKeySource?: string | null;
  subscriptionType?: string | null;
}

/** The runtime spells a plan as "max", as "Claude Max" and, for Max 20x, as "Claude Ultra". */
function isProOrMax(plan: string | null | undefined): boolean {
  return /^(?:claude )?(?:pro|max|ultra)\b/i.test(plan ?? '');
}

/** A session with no key says "none". */
export function keyFault(source: string | null | undefined): Fault | null {
  return source && source !== 'none'
    ? { code: 'api_key_pays', detail: `The key comes from ${source}` }
    : null;
}

export function loginFault(login: Login): Fault | null {
  if (login.apiProvider && login.apiProvider !== 'firstParty') {
    return { code: 'not_subscription', detail: `The provider is ${login.apiProvider}` };
  }
  const key = keyFault(login.apiKeySource);
  if (key) return key;
  if (!login.loggedIn) return { code: 'not_logged_in' };
  if (login.authMethod === 'claude.ai' && login.apiProvider) return null;
  return {
    code: 'not_subscription',
    detail: `The login method is ${login.authMethod ?? 'unreported'}`,
  };
}

export function planFault(plan: string | null | undefined): Fault | null {
  return isProOrMax(plan)
    ? null
    : { code: 'plan_unsupported', detail: `The plan is ${plan ?? 'unreported'}` };
}

/**
 * Judges the statuses that the adapter announced while opening a session. It also announces the
 * result of a check of its own that sees the operator's settings, at any moment; so once the
 * subscription has been named, a payer that the session is isolated from does not count.
 */
export function sessionPayerFault(statuses: AuthStatus[], setAside: string[]): Fault | null {
  const namedAccount = statuses.some(({ kind }) => kind === 'account');
  const isIsolated = ({ kind, detail }: AuthStatus): boolean =>
    kind === 'api_key'
      ? detail === 'apiKeyHelper' || setAside.includes(detail ?? '')
      : kind !== 'account' && setAside.some((name) => OTHER_PAYERS.includes(name));
  const last = statuses.findLast((status) => !(namedAccount && isIsolated(status)));
  if (!last || (last.kind === 'account' && isProOrMax(last.account?.plan))) return null;
  return { code: 'payer_changed', detail: `It reported ${last.account?.plan ?? last.kind}` };
}

export function creditsFault(consent: Consent, creditsSwitch: CreditsSwitch): Fault | null {
  const contradicted = consent.credits === 'off' && creditsSwitch === 'on';
  return contradicted && !consent.credits_just_turned_off ? { code: 'credits_on' } : null;
}

export function overageFault(
  { credits }: Pick<Consent, 'credits'>,
  sessions: Session[],
): Fault | null {
  const overage = sessions.findLast((session) => session.overage)?.overage;
  if (credits !== 'off' || !overage) return null;
  return {
    code: 'overage_possible',
    detail: overage === 'in_use' ? 'Overage is in use' : 'Overage is available',
  };
}
