import { Fragment, type JSX } from 'react';
import type { FindingBlock } from '#shared/document/blocks.ts';
import { CellContent, type TableActions } from './Table.tsx';

export function Finding({
  finding,
  onOpen,
}: { finding: FindingBlock } & TableActions): JSX.Element {
  const { title, cause, outlook, places, remedy } = finding;
  return (
    <div className="finding">
      <strong>{title}</strong>
      <p>{cause}</p>
      {outlook && <p className="muted">{outlook}</p>}
      {places && (
        <p className="muted">
          {places.label}:{' '}
          {places.links.map((one, index) => (
            <Fragment key={one.link.id}>
              {index > 0 && '; '}
              <CellContent cell={{ kind: 'link', ...one }} onOpen={onOpen} />
            </Fragment>
          ))}
          {places.more > 0 && `; and ${places.more} more`}
        </p>
      )}
      <p>{remedy}</p>
    </div>
  );
}
