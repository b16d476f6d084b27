/** Cells as text. The window, the terminal and each export only lay them out. */
export interface Table {
  head: string[];
  rows: string[][];
  /** The columns from this one on hold figures. */
  firstFigure: number;
}

export interface Section {
  title: string;
  lines: string[];
}

/** The head and the rows, with each cell padded to its column's width. */
export function alignedLines({ head, rows, firstFigure }: Table): string[][] {
  const lines = [head, ...rows].map((cells) => cells.map((cell) => cell.replace(/\s+/g, ' ')));
  const widths = head.map((_, column) =>
    lines.reduce((width, cells) => Math.max(width, cells[column]?.length ?? 0), 0),
  );
  return lines.map((cells) =>
    cells.map((cell, column) =>
      cell[column < firstFigure ? 'padEnd' : 'padStart'](widths[column] ?? 0),
    ),
  );
}
