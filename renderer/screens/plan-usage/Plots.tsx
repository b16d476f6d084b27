// The plan's meters above, and the tokens below, on one time axis.
import type { JSX, ReactNode } from 'react';
import type { AuditView, Span } from '#shared/audit/audit.ts';
import { formatCount, plural } from '#shared/base/figures.ts';
import type { PlanUsage } from '#shared/fronts/ipc.ts';
import { SOURCE_LABELS } from '#shared/plan-usage/describe.ts';
import { isOperators, windowLabel } from '#shared/plan-usage/reading.ts';
import type { Series } from '#shared/plan-usage/series.ts';
import { HOUR, formatLocal } from '#shared/base/time.ts';
import { total } from '#shared/trace/tokens.ts';
import { Legend } from '../../components/Legend.tsx';

const GRID = [0, 50, 100];
const COLUMNS = 84;
const LEGEND_ENTRIES = {
  'own-key': 'your reading',
  'runtime-key': 'Claude Code’s',
  'run-key': 'live run',
  'reset-key': 'reset',
  lost: 'lost',
  expired: 'expired',
  written: 'written',
  'unreported-key': 'a counter unreported',
};

interface Axis {
  span: Span;
  chosen: Span | null;
  runs: PlanUsage['runs'];
}

function xOf({ from, to }: Span, time: number): number {
  return Math.max(0, Math.min(100, ((time - from) / (to - from)) * 100));
}

interface FrameProps {
  axis: Axis;
  title: string;
  detail: string;
  /** The label of a grid line, by its height in percent. */
  label: (percent: number) => string;
  resets?: number[];
  children: ReactNode;
}

function Frame({
  axis: { span, chosen, runs },
  title,
  detail,
  label,
  resets = [],
  children,
}: FrameProps): JSX.Element {
  const x = (time: number): string => `${xOf(span, time)}%`;
  const marks = [
    ...runs.map(({ run, at }) => ({ look: 'run', time: Date.parse(at), name: `Run ${run}` })),
    ...resets.map((time) => ({ look: 'reset', time, name: 'Reset' })),
  ];
  return (
    <figure className="plot">
      <figcaption>
        <strong>{title}</strong> <small>{detail}</small>
      </figcaption>
      <svg aria-hidden="true">
        {chosen && (
          <rect
            className="chosen"
            x={x(chosen.from)}
            width={`${xOf(span, chosen.to) - xOf(span, chosen.from)}%`}
            height="100%"
          />
        )}
        {GRID.map((percent) => (
          <g key={percent}>
            <line className="grid" x2="100%" y1={`${100 - percent}%`} y2={`${100 - percent}%`} />
            <text x="-8" y={`${100 - percent}%`}>
              {label(percent)}
            </text>
          </g>
        ))}
        {marks.map(({ look, time, name }, index) => (
          <line key={index} className={look} x1={x(time)} x2={x(time)} y2="100%">
            <title>{`${name}, ${formatLocal(time)}`}</title>
          </line>
        ))}
        {children}
      </svg>
    </figure>
  );
}

/** Points are not joined: nothing is known about the time between two readings. */
function Meter({
  axis,
  series: { window, points, resets },
}: {
  axis: Axis;
  series: Series;
}): JSX.Element {
  const detail =
    plural(points.length, 'reading') +
    (resets.length > 0 ? `, ${plural(resets.length, 'reset')}` : '');
  return (
    <Frame
      {...{ axis, resets, detail }}
      title={windowLabel(window)}
      label={(percent) => `${percent}%`}
    >
      {points.map(({ time, percent, source }, index) => (
        <circle
          key={index}
          className={isOperators(source) ? 'own' : 'runtime'}
          cx={`${xOf(axis.span, time)}%`}
          cy={`${100 - Math.min(percent, 100)}%`}
          r="3.5"
        >
          <title>{`${percent}%, ${formatLocal(time)} (${SOURCE_LABELS[source]})`}</title>
        </circle>
      ))}
    </Frame>
  );
}

/** Reads are left out: they are many times larger, and would hide all else. */
function Tokens({ axis, timeline }: { axis: Axis; timeline: AuditView['timeline'] }): JSX.Element {
  const columns = [
    ...Map.groupBy(timeline, ({ time }) =>
      Math.min(COLUMNS - 1, Math.floor((xOf(axis.span, time) * COLUMNS) / 100)),
    ),
  ].map(([column, quarters]) => ({
    column,
    hasGap: quarters.some(({ incomplete }) => incomplete > 0),
    written: total(quarters.map((one) => one.cache_creation_input_tokens)).value,
    expired: total(quarters.map((one) => one.expired_tokens)).value,
    lost: total(quarters.map((one) => one.lost_tokens)).value,
  }));
  const top = Math.max(
    1,
    ...columns.flatMap(({ written, lost, expired }) => [
      Number(written),
      Number(lost) + Number(expired),
    ]),
  );
  const short = new Intl.NumberFormat('en-US', { notation: 'compact' });
  return (
    <Frame
      axis={axis}
      title="Tokens written to the cache"
      detail="on this machine"
      label={(percent) => short.format((top * percent) / 100)}
    >
      {columns
        .filter(({ hasGap }) => hasGap)
        .map(({ column }) => (
          <rect
            key={column}
            className="gap"
            x={`${(column * 100) / COLUMNS}%`}
            width={`${85 / COLUMNS}%`}
            height="100%"
          >
            <title>A counter was unreported</title>
          </rect>
        ))}
      {columns.flatMap(({ column, ...counts }) =>
        (['written', 'expired', 'lost'] as const).map((kind) => {
          const height = (Number(counts[kind]) / top) * 100;
          // Both losses lie over what was written, the one on top of the other.
          const base = kind === 'expired' ? (Number(counts.lost) / top) * 100 : 0;
          return (
            <rect
              key={`${column} ${kind}`}
              className={kind}
              x={`${(column * 100) / COLUMNS}%`}
              width={`${85 / COLUMNS}%`}
              y={`${100 - base - height}%`}
              height={`${height}%`}
            >
              <title>{`${formatCount(counts[kind])} ${kind}`}</title>
            </rect>
          );
        }),
      )}
    </Frame>
  );
}

export function Plots({
  usage,
  timeline,
  chosen,
}: {
  usage: PlanUsage;
  timeline: AuditView['timeline'];
  chosen: Span | null;
}): JSX.Element {
  const times = [
    ...usage.readings.map(({ taken_at }) => Date.parse(taken_at)),
    ...timeline.map(({ time }) => time),
  ];
  const to = times.reduce((a, b) => Math.max(a, b), usage.now);
  const span = { from: times.reduce((a, b) => Math.min(a, b), to - HOUR), to };
  const axis = { span, chosen, runs: usage.runs };
  return (
    <div className="stack tight">
      {usage.series.map((series) => (
        <Meter key={series.window} {...{ axis, series }} />
      ))}
      {timeline.length > 0 && <Tokens {...{ axis, timeline }} />}
      <small className="axis">
        <span>{formatLocal(span.from)}</span>
        <span>{formatLocal(span.to)}</span>
      </small>
      <Legend entries={LEGEND_ENTRIES} />
    </div>
  );
}
