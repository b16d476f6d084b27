import type { JSX } from 'react';
import { plural } from '#shared/figures.ts';
import type { PlanUsage } from '#shared/ipc.ts';
import { SOURCE_LABELS } from '#shared/plan-usage/describe.ts';
import { isOperators, windowLabel } from '#shared/plan-usage/reading.ts';
import type { Series } from '#shared/plan-usage/series.ts';
import { HOUR, formatLocal } from '#shared/time.ts';

const GRID = [0, 50, 100];

/** Points are not joined: nothing is known about the time between two readings. */
export function Plot({ series, usage }: { series: Series; usage: PlanUsage }): JSX.Element {
  const { points, resets } = series;
  const first = Date.parse(usage.readings[0]?.taken_at ?? '');
  const to = Math.max(usage.now, Date.parse(usage.readings.at(-1)?.taken_at ?? ''));
  const from = Math.min(first, to - HOUR);
  const x = (time: number): string => `${((time - from) / (to - from)) * 100}%`;
  const y = (percent: number): string => `${100 - Math.min(percent, 100)}%`;
  const marks = [
    ...usage.runs.map(({ id, started_at }) => ({
      look: 'run',
      time: Date.parse(started_at),
      name: `Run ${id}`,
    })),
    ...resets.map((time) => ({ look: 'reset', time, name: 'Reset' })),
  ].filter(({ time }) => time >= from);

  return (
    <figure className="plot">
      <figcaption>
        <strong>{windowLabel(series.window)}</strong>{' '}
        <small>
          {plural(points.length, 'reading')}
          {resets.length > 0 && `, ${plural(resets.length, 'reset')}`}
        </small>
      </figcaption>
      <svg aria-hidden="true">
        {GRID.map((percent) => (
          <g key={percent}>
            <line className="grid" x2="100%" y1={y(percent)} y2={y(percent)} />
            <text x="-8" y={y(percent)}>
              {percent}%
            </text>
          </g>
        ))}
        {marks.map(({ look, time, name }, index) => (
          <line key={index} className={look} x1={x(time)} x2={x(time)} y2="100%">
            <title>{`${name}, ${formatLocal(time)}`}</title>
          </line>
        ))}
        {points.map(({ time, percent, source }, index) => (
          <circle
            key={index}
            className={isOperators(source) ? 'own' : 'runtime'}
            cx={x(time)}
            cy={y(percent)}
            r="3.5"
          >
            <title>{`${percent}%, ${formatLocal(time)} (${SOURCE_LABELS[source]})`}</title>
          </circle>
        ))}
      </svg>
      <small className="axis">
        <span>{formatLocal(from)}</span>
        <span>{formatLocal(to)}</span>
      </small>
    </figure>
  );
}
