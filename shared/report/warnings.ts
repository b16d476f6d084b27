import { tierOf } from '../cache/rules.ts';
import { unique } from '../base/collections.ts';
import { isPinned, isUnpinned } from '../base/pin.ts';
import { otherActivityWarning } from '../plan-usage/change.ts';
import { nearlyFullWarnings } from '../plan-usage/describe.ts';
import type { StoredReading } from '../plan-usage/reading.ts';
import { Ledger } from '../requests/ledger.ts';
import { isMainConversation } from '../requests/request.ts';
import { spendsPlan, type RunRecord } from '../run/record.ts';
import type { PossibleWarning } from '../messages/warnings.ts';
import { alertsOf } from '../spending/alerts.ts';

/** Those that any kind of run can have. */
export function warningsOf(
  run: RunRecord,
  ledger: Ledger,
  readings: StoredReading[],
): PossibleWarning[] {
  const { sessions } = ledger;
  const invalid = unique(
    sessions.flatMap(({ turns }) => turns.flatMap((turn) => turn.invalid_counters)),
  );
  const tier = tierOf(ledger.requests.filter(isMainConversation).map(({ usage }) => usage));
  const { credits, credits_just_turned_off } = run.options;
  const setAside = unique([...run.set_aside, ...ledger.setAside]);
  const times = [
    run.started_at,
    run.ended_at ?? run.started_at,
    ...readings.map(({ taken_at }) => taken_at),
  ].sort();
  const before = readings.filter(({ phase }) => phase === 'before');
  const problems = unique(readings.flatMap((reading) => reading.problems ?? []));
  const isLive = spendsPlan(run);

  return [
    isUnpinned({ ...run.runtime, pinned: isPinned(run.runtime, run.pin) }) && {
      code: 'unpinned',
      pin: run.pin,
    },
    setAside.length > 0 && { code: 'variables_set_aside', names: setAside },
    ...run.notices,
    ...ledger.notices,
    isLive &&
      ledger.connections.length > 0 &&
      run.credits_switch === 'unknown' && { code: 'credits_unknown' },
    credits_just_turned_off && run.credits_switch === 'on' && { code: 'credits_overridden' },
    isLive &&
      ledger.requests.some(({ usage }) => usage.stop_reason === null) && {
        code: 'sent_before_stop',
      },
    otherActivityWarning(run, times[0] ?? '', times.at(-1) ?? ''),
    ...nearlyFullWarnings(before.flatMap(({ windows }) => windows)),
    ...alertsOf(sessions, credits),
    ...problems.map((problem) => ({ code: 'meter_invalid' as const, problem })),
    invalid.length > 0 && { code: 'counter_invalid', names: invalid },
    (tier === '5m' || tier === 'mixed') && { code: 'five_minute_writes' },
  ];
}
