import { createRequire } from 'node:module';
import { styleText } from 'node:util';
import { blocksOf, type OptionalBlock } from '#shared/document/blocks.ts';
import { renderTerminal } from '#shared/document/terminal.ts';
import type { Terminal } from '#shared/document/text-table.ts';
import type * as WideText from './wide-text.ts';
import { alignedLines, type Section, type Table } from '#shared/document/table.ts';

type Style = Parameters<typeof styleText>[0];

const STYLES = {
  bold: 'bold',
  good: 'green',
  bad: 'red',
  warning: 'yellow',
  busy: [],
  neutral: [],
} satisfies Record<string, Style>;

/** Latin-1, dashes, quotation marks and the blocks of a bar each take one column. */
const NARROW = /^[ -~\u00ae-\u00ff\u2010-\u2026\u2580-\u2593]*$/;

const load = createRequire(import.meta.url);

/** Its Unicode patterns take some 60 ms to compile, so it is a bundle that is loaded on first use. */
function wideText(): typeof WideText {
  return load('./lazy/wide-text.cjs') as typeof WideText;
}

function widthOf(text: string): number {
  return NARROW.test(text) ? text.length : wideText().widthOf(text);
}

function standardOutput(): Terminal {
  const { stdout } = process;
  return {
    // A terminal that does not know its size says 0.
    columns: stdout.isTTY && stdout.columns > 0 ? stdout.columns : null,
    widthOf,
    wrap: (text, columns) => (widthOf(text) > columns ? wideText().wrap(text, columns) : text),
    // It stays plain where standard output is no terminal, or NO_COLOR is set.
    paint: (style, text) => styleText(STYLES[style], text, { stream: stdout }),
  };
}

/** The blocks as text for standard output. */
export function terminalText(blocks: OptionalBlock[]): string {
  return renderTerminal(blocksOf(blocks), standardOutput());
}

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
