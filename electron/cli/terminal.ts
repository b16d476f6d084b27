import { styleText } from 'node:util';
import type { Section, Table } from '#shared/report/describe.ts';

type Style = Parameters<typeof styleText>[0];

const STATUS_STYLES: Record<string, Style> = {
  passed: 'green',
  better: 'green',
  failed: 'red',
  regressed: 'red',
  blocked: 'red',
  inconclusive: 'yellow',
};

/** Plain where standard output is no terminal, or NO_COLOR is set. */
export function styled(style: Style, text: string): string {
  return styleText(style, text, { stream: process.stdout });
}

export function styledStatus(status: string, text: string): string {
  const style = STATUS_STYLES[status.toLowerCase()];
  return style ? styled(style, text) : text;
}

export function tell(line: string): void {
  process.stderr.write(`${line}\n`);
}

export function textTable({ head, rows, firstFigure }: Table): string {
  const lines = [head, ...rows].map((cells) => cells.map((cell) => cell.replace(/\s+/g, ' ')));
  const widths = head.map((_, column) =>
    lines.reduce((width, cells) => Math.max(width, cells[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string =>
    cell[column < firstFigure ? 'padEnd' : 'padStart'](widths[column] ?? 0);
  return lines
    .map((cells) => cells.map((cell, column) => styledStatus(cell, pad(cell, column))))
    .map((cells) => cells.join('  ').trimEnd())
    .map((line, index) => (index === 0 ? styled('bold', line) : line))
    .join('\n');
}

export function textSection({ title, lines }: Section): string {
  if (lines.length === 0) return '';
  return [styled('bold', title), ...lines.map((line) => `  - ${line}`)].join('\n');
}

export function paragraphs(...blocks: (string | false | null | undefined)[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
