import type { JSX } from 'react';
import type { Span } from '#shared/audit/audit.ts';
import { formatPercent } from '#shared/plan-usage/describe.ts';
import type { StoredReading } from '#shared/plan-usage/reading.ts';
import { formatLocal } from '#shared/base/time.ts';
import { Field } from '../../components/fields.tsx';

interface Props {
  readings: StoredReading[];
  period: Span;
  span: Span;
  onChange: (span: Span) => void;
}

/** Narrows the audit to the time between two readings. */
export function SpanChoice({ readings, period, span, onChange }: Props): JSX.Element {
  const stops = readings
    .filter(({ phase }) => phase !== 'during')
    .map(({ taken_at, windows }): [number, string] => [
      Date.parse(taken_at),
      `${formatLocal(taken_at)} (${windows.map(({ used_percent }) => formatPercent(used_percent)).join(', ')})`,
    ]);
  const ends = [
    ['from', 'From', 'The period’s start'],
    ['to', 'To', 'Now'],
  ] as const;
  return (
    <div className="row even">
      {ends.map(([end, label, outermost]) => {
        const options = new Map([
          [span[end], span[end] === period[end] ? outermost : formatLocal(span[end])],
          [period[end], outermost],
          ...stops,
        ]);
        return (
          <Field key={end} label={label}>
            {(link) => (
              <select
                {...link}
                value={span[end]}
                onChange={({ target }) => onChange({ ...span, [end]: Number(target.value) })}
              >
                {[...options]
                  .filter(([time]) => (end === 'from' ? time < span.to : time > span.from))
                  .map(([time, name]) => (
                    <option key={time} value={time}>
                      {name}
                    </option>
                  ))}
              </select>
            )}
          </Field>
        );
      })}
    </div>
  );
}
