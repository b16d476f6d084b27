import { statusLabel } from '../base/text.ts';
import { textBar, type Segment } from './bars.ts';

/** Something that the window can open. */
export interface Link {
  to: 'run' | 'day' | 'session';
  id: string;
}

export type Cell =
  | string
  /** Without `text`, the status names itself. */
  | { kind: 'status'; status: string; text?: string }
  | { kind: 'link'; text: string; link: Link }
  /** A renderer that draws its bars as text has no room for the caption. */
  | { kind: 'bar'; segments: Segment[]; caption?: string };

export interface Table {
  head: string[];
  /** The first cell of each names the row. */
  rows: Cell[][];
  /** The columns from this one on hold figures. */
  firstFigure: number;
}

export function statusCell(status: string, text?: string): Cell {
  return { kind: 'status', status, text };
}

export function linkCell(text: string, link: Link): Cell {
  return { kind: 'link', text, link };
}

export function barCell(segments: Segment[], caption?: string): Cell {
  return { kind: 'bar', segments, caption };
}

export function cellText(cell: Cell): string {
  if (typeof cell === 'string') return cell;
  switch (cell.kind) {
    case 'status':
      return cell.text ?? statusLabel(cell.status);
    case 'link':
      return cell.text;
    case 'bar':
      return textBar(cell.segments);
  }
}

export function isBar(cell: Cell): cell is Extract<Cell, { kind: 'bar' }> {
  return typeof cell !== 'string' && cell.kind === 'bar';
}

/** A table with bars needs their legend. */
export function hasBars({ rows }: Table): boolean {
  return rows.some((cells) => cells.some(isBar));
}
