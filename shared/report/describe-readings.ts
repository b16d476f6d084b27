// A run's plan usage in words.
import type { Change } from '../plan-usage/change.ts';
import {
  describeAge,
  describeChange,
  describeUsed,
  formatPercent,
} from '../plan-usage/describe.ts';
import { windowLabel, type PlanWindow, type StoredReading } from '../plan-usage/reading.ts';
import { capitalize } from '../base/text.ts';
import { formatUtc } from '../base/time.ts';
import type { Report } from './schema.ts';

function describeWindow({ id, used_percent, resets_at }: PlanWindow): string {
  const resets = resets_at ? `, resets ${formatUtc(resets_at)}` : '';
  return `${windowLabel(id)}: ${describeUsed(used_percent)}${resets}.`;
}

export function describeReading(reading: StoredReading): string {
  const { phase, taken_at, windows, problems = [], note } = reading;
  const when = phase ? `${capitalize(phase)} the run,` : 'Taken';
  return [
    `${when} ${formatUtc(taken_at)} (${describeAge(reading)}).`,
    ...windows.map(describeWindow),
    ...problems,
    ...(note ? [`Note: ${note}`] : []),
  ].join(' ');
}

function changeLine(change: Change): string {
  const source = change.source === 'operator' ? 'your readings' : 'Claude Code’s readings';
  const when = change.after_taken_at
    ? `, the later one at ${formatUtc(change.after_taken_at)}`
    : '';
  const [from, to] = [change.before_percent, change.after_percent].map(formatPercent);
  const { range, why } = describeChange(change);
  const result = why ? `${range}, because ${why}` : range;
  const line = `${windowLabel(change.window)}: from ${from} to ${to} (${source}${when}). The change is ${result}.`;
  return [line, ...change.caveats.map(({ message }) => message)].join(' ');
}

export function planUsageLines({ plan_usage, mode, kind }: Report): string[] {
  const isExpected = mode === 'live' && kind !== 'probe';
  const skipped =
    plan_usage.skipped && isExpected ? ['You did not record your plan usage before the run.'] : [];
  return [...skipped, ...plan_usage.changes.map(changeLine)];
}
