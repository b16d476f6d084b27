// A document as text for a terminal or a pipe.
import { TEXT_LEGEND } from './bars.ts';
import {
  findingDetails,
  type FiguresBlock,
  type FindingBlock,
  type Block,
  type TableBlock,
  type VerdictBlock,
} from './blocks.ts';
import { diffHeading, diffText } from './diff.ts';
import { dropControls, oneLine } from './escape.ts';
import { cellText, hasBars, isBar } from './table.ts';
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

function heading(text: string, terminal: Terminal, indent = ''): string[] {
  return flow(text, terminal, indent).map((line) => terminal.paint('bold', line));
}

/** A line break that the terminal did not make itself would be pasted along with a command. */
function unwrapped(code: string | undefined, indent: string): string[] {
  if (!code) return [];
  const lines = dropControls(code).split('\n');
  return lines.map((line) => indent + line);
}

function verdictLines(block: VerdictBlock, terminal: Terminal): string[] {
  const { status, headline, subject, evidence = [], reasons, command } = block;
  const title = heading(headline, terminal).map((line) => terminal.paint(toneOf(status), line));
  const about = subject ? [subject, ...evidence] : evidence;
  const why = [...reasons.flatMap((text) => flow(text, terminal)), ...unwrapped(command, INDENT)];
  const top = [...title, ...about.flatMap((text) => flow(text, terminal))];
  return why.length > 0 ? [...top, '', ...why] : top;
}

function withoutBars(table: TableBlock): TableBlock {
  const bars = table.rows[0]?.findIndex(isBar) ?? -1;
  if (bars < 0) return table;
  return {
    ...table,
    head: table.head.toSpliced(bars, 1),
    rows: table.rows.map((cells) => cells.toSpliced(bars, 1)),
    firstFigure: table.firstFigure > bars ? table.firstFigure - 1 : table.firstFigure,
  };
}

/** Each row as an item of a list, with its headings beside its cells. */
function rowsAsItems({ head, rows }: TableBlock, terminal: Terminal): string[] {
  return rows.flatMap((cells) => {
    const named = cells.map((cell, column) => [head[column], oneLine(cellText(cell))]);
    const parts = named.filter(([, text]) => text).map((part) => part.filter(Boolean).join(': '));
    return flow(parts.join('; '), terminal, '- ');
  });
}

/** For a narrow terminal, a table gives up its bars, then its spacing, and then its columns. */
function bodyLines(table: TableBlock, terminal: Terminal): string[] {
  const whole = textTable(table, terminal);
  if (whole !== null) return hasBars(table) ? [whole, ...flow(TEXT_LEGEND, terminal)] : [whole];
  const plain = withoutBars(table);
  const narrow = textTable(plain, terminal) ?? textTable(plain, terminal, 1);
  return narrow === null ? rowsAsItems(plain, terminal) : [narrow];
}

function tableLines(table: TableBlock, terminal: Terminal): string[] {
  const note = table.note ? flow(table.note, terminal) : [];
  return [...bodyLines(table, terminal), ...note];
}

function findingLines(finding: FindingBlock, terminal: Terminal, indent: string): string[] {
  const { title, cause, difference, remedy } = finding;
  const inner = indent + INDENT;
  return [
    ...flow(`${title}: ${cause}`, terminal, `${indent}- `),
    ...findingDetails(finding).flatMap((text) => flow(text, terminal, inner)),
    ...(difference ? linesOf(difference, terminal, inner) : []),
    ...flow(`Fix: ${remedy}`, terminal, inner),
  ];
}

function figureLines({ figures }: FiguresBlock): string[] {
  const widest = (field: 'label' | 'value'): number =>
    Math.max(...figures.map((figure) => figure[field].length));
  return figures.map(({ label, value, detail }) =>
    [label.padEnd(widest('label')), value.padStart(widest('value')), detail].join(INDENT).trimEnd(),
  );
}

/** A table ignores the indent, as it needs all the room that there is. */
function linesOf(block: Block, terminal: Terminal, indent = ''): string[] {
  switch (block.kind) {
    case 'verdict':
      return verdictLines(block, terminal);
    case 'paragraph':
      return flow(block.text, terminal, indent);
    case 'list':
      return block.items.flatMap((item) => flow(item, terminal, `${indent}- `));
    case 'table':
      return tableLines(block, terminal);
    case 'finding':
      return findingLines(block, terminal, indent);
    case 'figures':
      return figureLines(block);
    case 'chart':
      return [];
    case 'diff':
      return [
        ...flow(diffHeading(block), terminal, indent),
        ...flow(diffText(block), terminal, indent + INDENT),
      ];
    case 'code': {
      const intro = block.intro ? flow(block.intro, terminal, indent) : [];
      return [...intro, ...unwrapped(block.code, indent + INDENT)];
    }
    case 'section':
      return [
        ...heading(block.title, terminal, indent),
        ...block.blocks.flatMap((inner) => linesOf(inner, terminal, indent + INDENT)),
      ];
  }
}

export function renderTerminal(blocks: Block[], terminal: Terminal): string {
  return `${blocks.map((block) => linesOf(block, terminal).join('\n')).join('\n\n')}\n`;
}
