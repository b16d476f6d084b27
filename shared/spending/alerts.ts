// What the service said about spending. It stands beside the verdict, which it does not change.
import type { Session } from '../requests/connection.ts';
import type { Notice, PossibleWarning, Warning } from '../messages/warnings.ts';
import type { Consent } from './consent.ts';

/** Each alert in a few words, for a heading. */
const LABELS: Record<string, string> = {
  overage_in_use: 'overage in use',
  overage_possible: 'overage available',
  limit_reached: 'plan limit reached',
} satisfies Partial<Record<Warning['code'], string>>;

export function alertsOf(sessions: Session[], credits: Consent['credits']): PossibleWarning[] {
  const isInUse = sessions.some(({ overage }) => overage === 'in_use');
  const isPossible = sessions.some(({ overage }) => overage === 'possible');
  return [
    isInUse && { code: 'overage_in_use' },
    credits === 'off' && isPossible && { code: 'overage_possible' },
    // Overage in use already says that the limit was passed.
    !isInUse && sessions.some(({ limit_reached }) => limit_reached) && { code: 'limit_reached' },
  ];
}

export function isAlert({ code }: Notice): boolean {
  return Object.hasOwn(LABELS, code);
}

export function alertLabels(warnings: Notice[]): string[] {
  return warnings.map(({ code }) => LABELS[code]).filter((label) => label !== undefined);
}

/** These are told as the run goes, since the operator may want to cancel. */
export function isUrgent({ code }: Notice): boolean {
  return code === 'window_nearly_full' || code === 'credits_unknown';
}
