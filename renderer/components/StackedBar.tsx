import type { JSX } from 'react';
import { SEGMENT_KINDS, type Segment } from '#shared/document/bars.ts';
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
  return <Legend entries={Object.fromEntries(SEGMENT_KINDS.map((kind) => [kind, kind]))} />;
}
