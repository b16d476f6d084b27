import { nearlyFullWarnings } from '../plan-usage/describe.ts';
import type { StoredReading } from '../plan-usage/reading.ts';
import { PINNED } from '../pin.ts';
import type { Notice } from '../schemas.ts';
import { formatCount, plural, unique } from '../text.ts';
import { silentRequests, tokensOf } from '../usage/session.ts';
import { describeInvalid, promptTotal } from '../usage/tokens.ts';
import { alertsOf } from './alerts.ts';
import { shortThreadWarning } from './cache-minimum.ts';
import { CORE_CASES } from './cases.ts';
import { tierOf } from './measures.ts';
import { isUnpinned } from './pin.ts';
import { startedSessions, type Run } from './record.ts';
import { CREDITS_UNKNOWN, describeSetAside } from './spend.ts';

function warning(code: string, applies: boolean, message: string): Notice | null {
  return applies ? { code, message } : null;
}

export function unequalTotals(run: Run): Notice | null {
  const core = run.cases.filter(({ id }) => CORE_CASES.includes(id));
  const totals = unique(core.flatMap(({ session }) => promptTotal(tokensOf(session)) ?? []));
  return warning(
    'prompt_totals_differ',
    totals.length > 1,
    `The prompt totals differ between cases (${totals.map(formatCount).join(', ')} tokens), so the prompts were not identical.`,
  );
}

export function warningsOf(run: Run, readings: StoredReading[]): Notice[] {
  const sessions = startedSessions(run);
  const turns = sessions
    .filter(({ ended }) => ended || run.ended_at)
    .flatMap((session) => session.turns);
  const silent = turns.reduce((sum, turn) => sum + silentRequests(turn), 0);
  const refused = unique(sessions.flatMap((session) => session.refused_methods));
  const invalid = unique(turns.flatMap((turn) => turn.invalid_counters));
  const { mode, credits, credits_just_turned_off } = run.options;
  const before = readings.filter(({ phase }) => phase === 'before');

  return [
    warning(
      'unpinned',
      isUnpinned(run.runtime),
      `Unpinned: the pinned pair is adapter ${PINNED.adapter} with Claude Code ${PINNED.claudeCode}.`,
    ),
    shortThreadWarning(run.thread.characters),
    warning('variables_set_aside', run.set_aside.length > 0, describeSetAside(run.set_aside)),
    ...run.notices,
    warning(
      'credits_unknown',
      mode === 'live' && sessions.length > 0 && run.credits_switch === 'unknown',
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
      sessions.some((session) => ['5m', 'mixed'].includes(tierOf(session) ?? '')),
      'Some cache writes last five minutes. A subscription normally gets one hour; five minutes can mean that overage is in use.',
    ),
    unequalTotals(run),
    warning(
      'requests_unreported',
      silent > 0,
      `${plural(silent, 'request')} may have been sent without reporting any usage.`,
    ),
    warning(
      'request_repeated',
      turns.some(({ result }) => [400, 404].includes(result?.http_status ?? 0)),
      'After a 400 or 404 the runtime can repeat the request once, without saying so.',
    ),
    warning(
      'agent_request_refused',
      refused.length > 0,
      `The adapter asked for ${refused.join(', ')}, which was refused.`,
    ),
  ].filter((notice) => notice !== null);
}

/** These are told as the run goes, since the operator may want to cancel. */
export function isUrgent({ code }: Notice): boolean {
  return code === 'window_nearly_full' || code === 'credits_unknown';
}
