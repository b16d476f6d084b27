import { tierOf } from '../cache/reuse.ts';
import { unique } from '../collections.ts';
import { isPinned, isUnpinned } from '../pin.ts';
import { nearlyFullWarnings } from '../plan-usage/describe.ts';
import type { StoredReading } from '../plan-usage/reading.ts';
import type { Notice } from '../schemas.ts';
import { alertsOf } from '../spending/alerts.ts';
import { CREDITS_UNKNOWN, describeSetAside } from '../spending/notices.ts';
import { Ledger } from '../trace/ledger.ts';
import { isConversation } from '../trace/requests.ts';
import { describeInvalid } from '../trace/tokens.ts';
import type { RunRecord } from './record.ts';

export function warning(code: string, applies: boolean, message: string): Notice | null {
  return applies ? { code, message } : null;
}

/** Those that any kind of run can have. */
export function warningsOf(run: RunRecord, ledger: Ledger, readings: StoredReading[]): Notice[] {
  const { sessions } = ledger;
  const invalid = unique(
    sessions.flatMap(({ turns }) => turns.flatMap((turn) => turn.invalid_counters)),
  );
  const tier = tierOf(ledger.requests.filter(isConversation).map(({ usage }) => usage));
  const { mode, credits, credits_just_turned_off } = run.options;
  const before = readings.filter(({ phase }) => phase === 'before');

  return [
    warning(
      'unpinned',
      isUnpinned({ ...run.runtime, pinned: isPinned(run.runtime, run.pin) }),
      `Unpinned: the pinned pair is adapter ${run.pin.adapter} with Claude Code ${run.pin.claude_code}.`,
    ),
    warning('variables_set_aside', run.set_aside.length > 0, describeSetAside(run.set_aside)),
    ...run.notices,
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
