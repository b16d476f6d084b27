import type { JSX } from 'react';
import type { Span } from '#shared/audit/span.ts';
import { formatLocal } from '#shared/base/time.ts';
import { formatPercent } from '#shared/plan-usage/describe.ts';
import type { StoredReading } from '#shared/plan-usage/reading.ts';
import { Field } from '../../components/fields.tsx';

interface Props {
  readings: StoredReading[];
  span: Span;
  onChoose: (span: Span) => void;
}

function describe({ taken_at, windows }: StoredReading): string {
  const percents = windows.map(({ used_percent }) => formatPercent(used_percent));
  return `${formatLocal(taken_at)} (${percents.join(', ')})`;
}

/** Each stretch from one reading to the next, the latest first. Readings can be too close to drag between. */
function stretchesOf(readings: StoredReading[]): (Span & { label: string })[] {
  const stops = readings.filter(({ phase }) => phase !== 'during');
  const stretches = [];
  for (const [index, later] of stops.entries()) {
    const earlier = stops[index - 1];
    if (!earlier || earlier.taken_at === later.taken_at) continue;
    const [from, to] = [Date.parse(earlier.taken_at), Date.parse(later.taken_at)];
    stretches.push({ from, to, label: `${index}. ${describe(earlier)} to ${describe(later)}` });
  }
  return stretches.reverse();
}

export function SpanChoice({ readings, span, onChoose }: Props): JSX.Element | null {
  const stretches = stretchesOf(readings);
  if (stretches.length === 0) return null;
  function choose(index: number): void {
    const stretch = stretches[index];
    if (stretch) onChoose({ from: stretch.from, to: stretch.to });
  }
  return (
    <Field label="Between two readings">
      {(link) => (
        <select
          {...link}
          value={stretches.findIndex(({ from, to }) => from === span.from && to === span.to)}
          onChange={({ target }) => choose(Number(target.value))}
        >
          <option value={-1} disabled>
            Choose a period
          </option>
          {stretches.map(({ label }, index) => (
            <option key={label} value={index}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
