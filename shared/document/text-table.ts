// A table in columns of characters.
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

const GAP = '  ';

function widest(texts: string[], { widthOf }: Terminal): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);
}

/**
 * Narrows the columns until the table fits, each time the one with the most to spare. No word or
 * figure is split, so a table of many columns can stay wider than the terminal.
 */
function fitWidths(columns: string[][], terminal: Terminal): number[] {
  const widths = columns.map((texts) => widest(texts, terminal));
  const needed = widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length);
  if (terminal.columns === null || needed <= terminal.columns) return widths;

  const fits = columns.map((texts, column) => {
    const words = [...new Set(texts)].flatMap((text) => text.split(' '));
    const least = widest(words, terminal);
    return { least, spare: (widths[column] ?? least) - least };
  });
  for (let excess = needed - terminal.columns; excess > 0; excess -= 1) {
    const roomiest = fits.reduce((best, fit) => (fit.spare > best.spare ? fit : best));
    // Wrapped cells in rows that the terminal breaks anyway would be harder still to read.
    if (roomiest.spare === 0) return widths;
    roomiest.spare -= 1;
  }
  return fits.map(({ least, spare }) => least + spare);
}

export function textTable({ head, rows, firstFigure }: Table, terminal: Terminal): string {
  const { widthOf, wrap, paint } = terminal;
  const all = [head, ...rows];
  const columns = head.map((_, column) =>
    all.map((cells) => oneLine(cellText(cells[column] ?? ''))),
  );
  const widths = fitWidths(columns, terminal);

  function cellLines(row: number, column: number): string[] {
    const text = columns[column]?.[row] ?? '';
    const width = widths[column] ?? 0;
    return widthOf(text) > width ? wrap(text, width).split('\n') : [text];
  }

  function padded(text: string, column: number, cell: Cell | undefined): string {
    const padding = ' '.repeat(Math.max(0, (widths[column] ?? 0) - widthOf(text)));
    const isStatus = typeof cell === 'object' && cell.kind === 'status';
    const shown = isStatus ? paint(toneOf(cell.status), text) : text;
    return column < firstFigure ? shown + padding : padding + shown;
  }

  const lines: string[] = [];
  for (const [row, cells] of all.entries()) {
    const wrapped = head.map((_, column) => cellLines(row, column));
    const height = Math.max(...wrapped.map(({ length }) => length));
    for (let at = 0; at < height; at += 1) {
      const texts = wrapped.map((parts, column) => padded(parts[at] ?? '', column, cells[column]));
      const line = texts.join(GAP).trimEnd();
      lines.push(row === 0 ? paint('bold', line) : line);
    }
  }
  return lines.join('\n');
}
