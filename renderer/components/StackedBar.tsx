import type { JSX } from 'react';
import { LEGEND, type Segment } from '#shared/report/chart.ts';
import { Legend } from './Legend.tsx';

export function StackedBar({ segments = [] }: { segments?: Segment[] }): JSX.Element {
  return (
    <div className="bar">
      {segments.map(({ kind, width }) => (
        <i key={kind} className={kind} style={{ width: `${width}%` }} />
      ))}
    </div>
  );
}

export function BarLegend(): JSX.Element {
  return <Legend entries={Object.fromEntries(LEGEND.map((kind) => [kind, kind]))} />;
}
