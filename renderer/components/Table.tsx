import { Fragment, type JSX } from 'react';
import { UNREPORTED } from '#shared/base/figures.ts';
import type { TableBlock } from '#shared/document/blocks.ts';
import { hasBars, type Cell, type Link } from '#shared/document/table.ts';
import { Button } from './Button.tsx';
import { BarLegend, StackedBar } from './StackedBar.tsx';
import { Status } from './Status.tsx';
import { Scroller } from './content.tsx';

/** With more columns than this, a table is set smaller. A column of bars can shrink, and is not counted. */
const ROOMY_COLUMNS = 6;

export interface TableActions {
  /** Without it, links are plain text. */
  onOpen?: (link: Link) => void;
  /** Asks for the rows that a table left out. */
  onMore?: () => void;
}

/** A name such as `reconstructed_continuation`, which browsers would never wrap by themselves. */
export function Breakable({ text }: { text: string }): JSX.Element[] {
  return text.split(/(?<=_)/).map((part, index) => (
    <Fragment key={index}>
      {index > 0 && <wbr />}
      {part}
    </Fragment>
  ));
}

export function CellContent({ cell, onOpen }: { cell: Cell } & TableActions): JSX.Element {
  if (cell === UNREPORTED) return <span className="unknown">{cell}</span>;
  if (typeof cell === 'string') return <Breakable text={cell} />;
  switch (cell.kind) {
    case 'status':
      return <Status status={cell.status} text={cell.text} />;
    case 'link':
      if (!onOpen) return <Breakable text={cell.text} />;
      return (
        <Button look="link" onClick={() => onOpen(cell.link)}>
          <Breakable text={cell.text} />
        </Button>
      );
    case 'bar':
      return (
        <>
          <StackedBar segments={cell.segments} />
          {cell.caption && <small>{cell.caption}</small>}
        </>
      );
  }
}

function lookOf(table: TableBlock): string {
  const isChart = hasBars(table);
  if (table.head.length - (isChart ? 1 : 0) > ROOMY_COLUMNS) return 'many-columns';
  return isChart ? 'chart' : '';
}

export function Table({
  table,
  onOpen,
  onMore,
}: { table: TableBlock } & TableActions): JSX.Element {
  const { label, head, rows, firstFigure, note } = table;
  const align = (column: number): string | undefined =>
    column < firstFigure ? undefined : 'figure';
  return (
    <div className="stack tight">
      <Scroller label={label} className={lookOf(table)}>
        <table aria-label={label}>
          <thead>
            <tr>
              {head.map((name, column) => (
                <th key={column} className={align(column)}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([name = '', ...cells], row) => (
              <tr key={row}>
                <th scope="row">
                  <CellContent cell={name} onOpen={onOpen} />
                </th>
                {cells.map((cell, column) => (
                  <td key={column} className={align(column + 1)}>
                    <CellContent cell={cell} onOpen={onOpen} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {hasBars(table) && <BarLegend />}
      {note && (
        <div className="row">
          <small>{note}</small>
          {onMore && <Button onClick={onMore}>Show more</Button>}
        </div>
      )}
    </div>
  );
}
