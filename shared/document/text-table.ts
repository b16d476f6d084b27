// A table in columns of characters.
import { unique } from '../base/collections.ts';
import { oneLine } from './escape.ts';
import { cellText, type Cell, type Table } from './table.ts';
import { toneOf, type Tone } from './tone.ts';

/** What the text is laid out for. */
export interface Terminal {
  /** Null for a pipe or a file, where nothing is wrapped. */
  columns: number | null;
  /** How many columns the text takes. */
  widthOf: (text: string) => number;
  /** Breaks the text into lines of at most that many columns. */
  wrap: (text: string, columns: number) => string;
  paint: (style: Tone | 'bold', text: string) => string;
}

/** For text inside another format. */
export const PLAIN_TEXT: Terminal = {
  columns: null,
  widthOf: (text) => text.length,
  wrap: (text) => text,
  paint: (_, text) => text,
};

interface Row {
  cells: Cell[];
  /** What one line shows of each. */
  texts: string[];
}

function widest(texts: string[], { widthOf }: Terminal): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);
}

function columnOf(rows: Row[], column: number): string[] {
  return rows.map(({ texts }) => texts[column] ?? '');
}

/**
 * Narrows the columns until the table fits, each time the one with the most to spare. Null if it
 * could only be made to by splitting a word or a figure.
 */
function narrowedWidths(
  rows: Row[],
  widths: number[],
  gap: number,
  terminal: Terminal,
): number[] | null {
  const needed = widths.reduce((sum, width) => sum + width + gap, -gap);
  if (terminal.columns === null || needed <= terminal.columns) return widths;

  const fits = widths.map((width, column) => {
    const words = unique(columnOf(rows, column)).flatMap((text) => text.split(' '));
    const least = widest(words, terminal);
    return { least, spare: width - least };
  });
  for (let excess = needed - terminal.columns; excess > 0; excess -= 1) {
    const roomiest = fits.reduce((best, fit) => (fit.spare > best.spare ? fit : best));
    if (roomiest.spare === 0) return null;
    roomiest.spare -= 1;
  }
  return fits.map(({ least, spare }) => least + spare);
}

/** A row for each line that its cells take at these widths. */
function wrapRow(row: Row, widths: number[], { wrap }: Terminal): Row[] {
  const wrapped = widths.map((width, column) => wrap(row.texts[column] ?? '', width).split('\n'));
  const length = Math.max(...wrapped.map((lines) => lines.length));
  return Array.from({ length }, (_, at) => ({
    ...row,
    texts: wrapped.map((lines) => lines[at] ?? ''),
  }));
}

/** Null if it cannot be made to fit. */
export function textTable(
  { head, rows: body, firstFigure }: Table,
  terminal: Terminal,
  gap = 2,
): string | null {
  const { widthOf, paint } = terminal;
  const whole = [head, ...body].map((cells) => ({
    cells,
    texts: cells.map((cell) => oneLine(cellText(cell))),
  }));
  const natural = head.map((_, column) => widest(columnOf(whole, column), terminal));
  const widths = narrowedWidths(whole, natural, gap, terminal);
  if (!widths) return null;
  const rows = widths === natural ? whole : whole.flatMap((row) => wrapRow(row, widths, terminal));

  function lineOf({ cells, texts }: Row): string {
    const padded = texts.map((text, column) => {
      const cell = cells[column];
      const isStatus = typeof cell === 'object' && cell.kind === 'status';
      const shown = isStatus ? paint(toneOf(cell.status), text) : text;
      const padding = ' '.repeat(Math.max(0, (widths?.[column] ?? 0) - widthOf(text)));
      return column < firstFigure ? shown + padding : padding + shown;
    });
    const line = padded.join(' '.repeat(gap)).trimEnd();
    return cells === head ? paint('bold', line) : line;
  }

  return rows.map(lineOf).join('\n');
}
