import { createRequire } from 'node:module';
import { styleText } from 'node:util';
import { blocksOf, type OptionalBlock } from '#shared/document/blocks.ts';
import { renderTerminal } from '#shared/document/terminal.ts';
import type { Terminal } from '#shared/document/text-table.ts';
import type * as WideText from './wide-text.ts';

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

export function tell(line: string): void {
  process.stderr.write(`${line}\n`);
}

/** For progress, in which a line comes up again and again. */
export function tellOnce(): (line: string) => void {
  const told = new Set<string>();
  return (line) => {
    if (!told.has(line)) tell(line);
    told.add(line);
  };
}
