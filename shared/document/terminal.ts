// A document as text for a terminal or a pipe.
import { TEXT_LEGEND } from './bars.ts';
import type { Block, VerdictBlock } from './blocks.ts';
import { diffHeading, diffText } from './diff.ts';
import { dropControls } from './escape.ts';
import { hasBars } from './table.ts';
import { textTable, type Terminal } from './text-table.ts';
import { toneOf } from './tone.ts';

const INDENT = '  ';

/** The lines of a paragraph, which hang under the end of `lead`. */
function flow(text: string, { columns, wrap }: Terminal, lead = ''): string[] {
  const clean = dropControls(text);
  const wrapped = columns === null ? clean : wrap(clean, Math.max(1, columns - lead.length));
  const hanging = ' '.repeat(lead.length);
  return wrapped.split('\n').map((line, index) => (index === 0 ? lead : hanging) + line);
}

function heading(text: string, terminal: Terminal): string[] {
  return flow(text, terminal).map((line) => terminal.paint('bold', line));
}

/** A line break that the terminal did not make itself would be pasted along with a command. */
function unwrapped(code: string | undefined): string[] {
  if (!code) return [];
  const lines = dropControls(code).split('\n');
  return lines.map((line) => INDENT + line);
}

function verdictLines(block: VerdictBlock, terminal: Terminal): string[] {
  const { status, headline, subject, evidence = [], reasons, command } = block;
  const title = heading(headline, terminal).map((line) => terminal.paint(toneOf(status), line));
  const about = subject ? [subject, ...evidence] : evidence;
  const why = [...reasons.flatMap((text) => flow(text, terminal)), ...unwrapped(command)];
  const top = [...title, ...about.flatMap((text) => flow(text, terminal))];
  return why.length > 0 ? [...top, '', ...why] : top;
}

function linesOf(block: Block, terminal: Terminal): string[] {
  switch (block.kind) {
    case 'verdict':
      return verdictLines(block, terminal);
    case 'paragraph':
      return flow(block.text, terminal);
    case 'list':
      return block.items.flatMap((item) => flow(item, terminal, `${INDENT}- `));
    case 'table':
      return [textTable(block, terminal), ...(hasBars(block) ? flow(TEXT_LEGEND, terminal) : [])];
    case 'finding':
      return flow(`${block.title}: ${block.cause} ${block.remedy}`, terminal, `${INDENT}- `);
    case 'diff':
      return [...flow(diffHeading(block), terminal), ...flow(diffText(block), terminal, INDENT)];
    case 'code':
      return [...(block.intro ? flow(block.intro, terminal) : []), ...unwrapped(block.code)];
    case 'section':
      return [
        ...heading(block.title, terminal),
        ...block.blocks.flatMap((inner) => linesOf(inner, terminal)),
      ];
  }
}

export function renderTerminal(blocks: Block[], terminal: Terminal): string {
  return `${blocks.map((block) => linesOf(block, terminal).join('\n')).join('\n\n')}\n`;
}
