// A run's plan usage in words.
import type { Change } from '../plan-usage/change.ts';
import {
  SOURCE_LABELS,
  describeAge,
  describeChange,
  formatPercent,
} from '../plan-usage/describe.ts';
import { windowLabel, type StoredReading } from '../plan-usage/reading.ts';
import { capitalize } from '../base/text.ts';
import { formatUtc } from '../base/time.ts';
import type { Report } from './schema.ts';

export function describeReading(reading: StoredReading): string {
  const windows = reading.windows.map(
    ({ id, used_percent, resets_at }) =>
      `${windowLabel(id)} ${formatPercent(used_percent)}, resets ${resets_at ? formatUtc(resets_at) : 'unknown'}`,
  );
  const note =
    ['', ...(reading.problems ?? [])].join(' ') + (reading.note && ` Note: ${reading.note}`);
  return `${capitalize(reading.phase ?? 'reading')}, ${formatUtc(reading.taken_at)} (${describeAge(reading)}): ${windows.join('; ')}.${note}`;
}

function changeLine(change: Change): string {
  const source = change.source === 'operator' ? 'your readings' : SOURCE_LABELS.runtime;
  const when = change.after_taken_at ? `, by ${formatUtc(change.after_taken_at)}` : '';
  const { range, why } = describeChange(change);
  const line = `Change in ${windowLabel(change.window)} (${source}${when}): ${why ? `${range}: ${why}` : range}.`;
  return [line, ...change.caveats.map(({ message }) => message)].join(' ');
}

export function planUsageLines({ plan_usage, mode, kind }: Report): string[] {
  const isExpected = mode === 'live' && kind !== 'probe';
  const skipped = plan_usage.skipped && isExpected ? ['You took no reading before the run.'] : [];
  return [...skipped, ...plan_usage.changes.map(changeLine)];
}
