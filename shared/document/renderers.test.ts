import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import wrapAnsi from 'wrap-ansi';
import {
  aside,
  code,
  documentOf,
  fold,
  list,
  paragraph,
  section,
  table,
  verdict,
} from './blocks.ts';
import { renderHtml } from './html.ts';
import { renderMarkdown } from './markdown.ts';
import { barCell, linkCell, statusCell } from './table.ts';
import { renderTerminal } from './terminal.ts';
import { PLAIN_TEXT } from './text-table.ts';

const terminalOf = (columns) => ({ ...PLAIN_TEXT, columns, widthOf: stringWidth, wrap: wrapAnsi });
const linesOn = (columns, ...blocks) =>
  renderTerminal(blocks, terminalOf(columns)).trimEnd().split('\n');

/** Every place in which a renderer sets prose. */
function proseOf(text) {
  const cells = [
    linkCell(text, { to: 'run', id: text }),
    statusCell('failed', text),
    barCell([], text),
    text,
  ];
  return [
    verdict({ status: text, headline: text, subject: text, evidence: [text], reasons: [text] }),
    paragraph(text),
    aside(text),
    table(text, { head: [text, text, text, text], rows: [cells], firstFigure: 3, note: text }),
    section(text, [list([text]), { kind: 'finding', title: text, cause: text, remedy: text }]),
    fold(text, [code('plain', text)]),
  ];
}

function everyBlockOf(text) {
  const diff = { position: 1, kind: 'changed', role: text, parts: [{ change: 'added', text }] };
  return [...proseOf(text), code(text), { kind: 'diff', diff, from: text, to: text }];
}

const PIECES = [
  '<b>',
  '</details>',
  '"',
  '|',
  '\n',
  '\r',
  '[a](b)',
  '`',
  '\0',
  '\u001b[2J',
  '\u009b',
  'a',
];
const hostile = fc.string({ unit: fc.constantFrom(...PIECES) }).map((text) => `a${text}.`);

test('no text adds an element or an attribute to the HTML', async () => {
  const structure = (text) =>
    renderHtml(documentOf(text, everyBlockOf(text))).match(/[<>"]|[^\P{Cc}\n]/gu);
  await fc.assert(
    fc.property(hostile, (text) => {
      expect(structure(text)).toEqual(structure('plain'));
    }),
  );
});

test('no text adds a line, a cell, a link or a tag to the Markdown', async () => {
  const structure = (text) =>
    renderMarkdown(documentOf(text, proseOf(text)))
      .replace(/(?<=<summary>)[^<\n]*|\\./g, '')
      .match(/[<|`[]|\p{Cc}/gu);
  await fc.assert(
    fc.property(hostile, (text) => {
      expect(structure(text)).toEqual(structure('plain'));
    }),
  );
});

test('no code can close its own fence', () => {
  expect(renderMarkdown(documentOf('Title', [code('a\n```\n<b>')]))).toBe(
    '## Title\n\n````\na\n```\n<b>\n````\n',
  );
});

test('no text sends a control sequence to the terminal', async () => {
  await fc.assert(
    fc.property(hostile, fc.constantFrom(null, 20), (text, columns) => {
      expect(renderTerminal(everyBlockOf(text), terminalOf(columns))).not.toMatch(/[^\P{Cc}\n]/u);
    }),
  );
});

test('what is empty leaves no heading behind', () => {
  const empty = [list([]), paragraph(''), table('None', { head: ['A'], rows: [], firstFigure: 1 })];
  expect(documentOf('Title', [false, section('Outer', [fold('Inner', empty)])]).blocks).toEqual([]);
});

test('sentences wrap under their bullet, and a command never does', () => {
  const blocks = [
    list(['one two three four five']),
    code('acp-qualify show last --log', 'See the whole of the log:'),
  ];
  expect(linesOn(18, ...blocks)).toEqual([
    '- one two three',
    '  four five',
    '',
    'See the whole of',
    'the log:',
    '  acp-qualify show last --log',
  ]);
  expect(linesOn(null, ...blocks)).toHaveLength(4);
});

test('a wide character takes two columns, in a sentence and in a table', () => {
  expect(linesOn(10, paragraph('果酱 果酱 果酱'))).toEqual(['果酱 果酱', '果酱']);
  const rows = [
    ['果酱店', '1'],
    ['jam', '22'],
  ];
  expect(linesOn(null, table('Projects', { head: ['Name', 'No.'], rows, firstFigure: 1 }))).toEqual(
    ['Name    No.', '果酱店    1', 'jam      22'],
  );
});

test('a table wraps its words to fit, and becomes a list where that cannot help', () => {
  const rows = [['the top shelf of the pantry', '1,000']];
  const block = table('Places', { head: ['Place', 'Jars'], rows, firstFigure: 1 });
  expect(linesOn(21, block)).toEqual([
    'Place            Jars',
    'the top shelf   1,000',
    'of the pantry',
  ]);
  expect(linesOn(11, block).join('|')).toBe(
    '- Place:|  the top|  shelf of|  the|  pantry;|  Jars:|  1,000',
  );
});
