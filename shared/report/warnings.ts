import { tierOf } from '../cache/rules.ts';
import { unique } from '../base/collections.ts';
import { isPinned, isUnpinned } from '../base/pin.ts';
import { otherActivityNotice } from '../plan-usage/change.ts';
import { nearlyFullWarnings } from '../plan-usage/describe.ts';
import type { StoredReading } from '../plan-usage/reading.ts';
import { Ledger } from '../requests/ledger.ts';
import { isMainConversation } from '../requests/request.ts';
import type { RunRecord } from '../run/record.ts';
import { warning, type Notice } from '../messages/warnings.ts';
import { alertsOf } from '../spending/alerts.ts';
import { CREDITS_UNKNOWN, describeSetAside } from '../spending/notices.ts';
import { describeInvalid } from '../trace/tokens.ts';

/** Those that any kind of run can have. */
export function warningsOf(run: RunRecord, ledger: Ledger, readings: StoredReading[]): Notice[] {
  const { sessions } = ledger;
  const invalid = unique(
    sessions.flatMap(({ turns }) => turns.flatMap((turn) => turn.invalid_counters)),
  );
  const tier = tierOf(ledger.requests.filter(isMainConversation).map(({ usage }) => usage));
  const { mode, credits, credits_just_turned_off } = run.options;
  const setAside = unique([...run.set_aside, ...ledger.setAside]);
  const times = [
    run.started_at,
    run.ended_at ?? run.started_at,
    ...readings.map(({ taken_at }) => taken_at),
  ].sort();
  const before = readings.filter(({ phase }) => phase === 'before');

  return [
    warning(
      'unpinned',
      isUnpinned({ ...run.runtime, pinned: isPinned(run.runtime, run.pin) }),
      `Unpinned: the pinned pair is adapter ${run.pin.adapter} with Claude Code ${run.pin.claude_code}.`,
    ),
    warning('variables_set_aside', setAside.length > 0, describeSetAside(setAside)),
    ...run.notices,
    ...ledger.notices,

    warning(
      'credits_unknown',
      mode === 'live' && ledger.connections.length > 0 && run.credits_switch === 'unknown',
      CREDITS_UNKNOWN,
    ),
    warning(
      'credits_overridden',
      credits_just_turned_off && run.credits_switch === 'on',
      'The runtime reported Usage credits on; the operator stated that they had just been turned off.',
    ),
    warning(
      'sent_before_stop',
      mode === 'live' && ledger.requests.some(({ usage }) => usage.stop_reason === null),
      'A request that left and was not answered in full may still count against the plan.',
    ),
    otherActivityNotice(run, times[0] ?? '', times.at(-1) ?? ''),
    ...nearlyFullWarnings(before.flatMap(({ windows }) => windows)),
    ...alertsOf(sessions, credits),
    ...unique(readings.flatMap(({ problems = [] }) => problems)).map((message) => ({
      code: 'meter_invalid',
      message,
    })),
    warning('counter_invalid', invalid.length > 0, describeInvalid(invalid)),
    warning(
      'five_minute_writes',
      tier === '5m' || tier === 'mixed',
      'Some cache writes last five minutes. A subscription normally gets one hour; five minutes can mean that overage is in use.',
    ),
  ].filter((notice) => notice !== null);
}
