// What the service said about spending. It stands beside the verdict, which it does not change.
import type { Session } from '../requests/connection.ts';
import type { Notice } from '../messages/warnings.ts';
import type { Consent } from './consent.ts';

const ALERTS = {
  overage_in_use: {
    label: 'overage in use',
    message: 'The service said that overage was in use: paid Usage credits may have been billed.',
  },
  overage_possible: {
    label: 'overage available',
    message: 'The service said that overage is available, although credits were stated to be off.',
  },
  limit_reached: {
    label: 'plan limit reached',
    message: 'The service said that a plan limit was reached. Look at Settings > Usage.',
  },
};

export function alertsOf(sessions: Session[], credits: Consent['credits'] | undefined): Notice[] {
  const overage = sessions.map((session) => session.overage);
  const codes = [
    overage.includes('in_use') && 'overage_in_use',
    credits === 'off' && overage.includes('possible') && 'overage_possible',
    // Overage in use already says that the limit was passed.
    !overage.includes('in_use') &&
      sessions.some(({ limit_reached }) => limit_reached) &&
      'limit_reached',
  ] as const;
  return codes.flatMap((code) => (code ? { code, message: ALERTS[code].message } : []));
}

export function isAlert({ code }: Notice): boolean {
  return Object.hasOwn(ALERTS, code);
}

/** In a few words each, for a heading. */
export function alertLabels(warnings: Notice[]): string[] {
  return warnings.filter(isAlert).map(({ code }) => ALERTS[code as keyof typeof ALERTS].label);
}

/** These are told as the run goes, since the operator may want to cancel. */
export function isUrgent({ code }: Notice): boolean {
  return code === 'window_nearly_full' || code === 'credits_unknown';
}
