import type { JSX } from 'react';
import type { FiguresBlock } from '#shared/document/blocks.ts';
import { paint } from '#shared/document/shapes.ts';

export function Figures({ figures }: FiguresBlock): JSX.Element {
  return (
    <dl className="figures">
      {figures.map(({ label, value, detail, look }) => (
        <div key={label} style={{ borderColor: paint(look) }}>
          <dt>{label}</dt>
          <dd>
            <strong>{value}</strong> <small>{detail}</small>
          </dd>
        </div>
      ))}
    </dl>
  );
}
