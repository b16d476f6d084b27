import { styleText } from 'node:util';
import { alignedLines, type Section, type Table } from '#shared/document/table.ts';

type Style = Parameters<typeof styleText>[0];

const STATUS_STYLES = new Map<string, Style>(
  Object.entries({
    passed: 'green',
    better: 'green',
    failed: 'red',
    regressed: 'red',
    blocked: 'red',
    inconclusive: 'yellow',
  } as const),
);

/** Plain where standard output is no terminal, or NO_COLOR is set. */
export function styled(style: Style, text: string): string {
  return styleText(style, text, { stream: process.stdout });
}

export function styledStatus(status: string, text: string): string {
  const style = STATUS_STYLES.get(status.toLowerCase());
  return style ? styled(style, text) : text;
}

export function tell(line: string): void {
  process.stderr.write(`${line}\n`);
}

export function textTable(table: Table): string {
  return alignedLines(table)
    .map((cells) => cells.map((cell) => styledStatus(cell.trim(), cell)))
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

/** For progress, in which a line comes up again and again. */
export function tellOnce(): (line: string) => void {
  const told = new Set<string>();
  return (line) => {
    if (!told.has(line)) tell(line);
    told.add(line);
  };
}
