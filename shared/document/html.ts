// A document as one page that needs no other file, runs nothing and prints well.
import { capitalize } from '../base/text.ts';
import { SEGMENT_KINDS, type Segment } from './bars.ts';
import {
  cardTitle,
  findingDetails,
  headingOf,
  type FiguresBlock,
  type Block,
  type DiffBlock,
  type Document,
  type FindingBlock,
  type TableBlock,
} from './blocks.ts';
import { DIFF_TAGS, diffHeading } from './diff.ts';
import { drawChart } from './drawing.ts';
import type { Chart } from './chart.ts';
import { paint, type Shape } from './shapes.ts';
import { escapeMarkup } from './escape.ts';
import { cellText, hasBars, isBar, type Cell } from './table.ts';

const CHART_WIDTH = 860;

const STYLE = `
:root { --page: #fff; --text: #1c2128; --muted: #545e69; --line: #dbe0e6; --hover: #e7ebef; --accent: #0b5cd5; --good: #17753a; --warning: #8f4a00; --bad: #bf2330; --read: #1f6feb; --written: #d9822b; --output: #8250df; --uncached: #7d8794; }
body { font: 14px/1.5 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
* { print-color-adjust: exact; }
h1 { font-size: 1.6rem; margin: 0 0 .5rem; }
h2 { font-size: 1rem; margin: 1.5rem 0 .25rem; break-after: avoid; }
h3 { font-size: 1rem; margin: .75rem 0; }
article { margin: .75rem 0; padding: 0 .75rem; border: 1px solid #dbe0e6; border-radius: 6px; }
ul { margin: 0; padding-left: 1.2rem; }
li, pre { white-space: pre-wrap; }
li, tr, pre { break-inside: avoid; }
blockquote, pre { margin: .75rem 0; background: #f3f5f7; padding: .5rem .75rem; }
blockquote { border-left: 4px solid #59636e; }
del { background: #f8d7da; }
ins { background: #d4edda; }
table { border-collapse: collapse; width: 100%; font-size: .8rem; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
td:first-child { min-width: 4.5rem; }
th, td { text-align: left; padding: .35rem .4rem; border-bottom: 1px solid #d5dae0; }
.figure { text-align: right; }
.chart { width: 100%; }
svg { width: 100%; margin-top: 1.5rem; font-size: 11px; fill: var(--muted); }
.figures { display: flex; flex-wrap: wrap; gap: .5rem; }
.figures div { flex: 1; border-top: 4px solid; padding-top: .25rem; }
.figures strong { font-size: 1.2rem; }
dd { margin: 0; }
small { color: #59636e; }
.legend i { display: inline-block; width: .75rem; height: .75rem; margin: 0 .3rem -.1rem .75rem; }
.bar { display: flex; min-width: 5rem; height: .9rem; }
.bar i { min-width: 2px; }
.lost { background: repeating-linear-gradient(135deg, #bf2330 0 3px, #f0a9ae 3px 5px); }
.uncached { background: #7d8794; }
.written { background: #d9822b; }
.read { background: #1f6feb; }
.unreported { background: repeating-linear-gradient(135deg, #7d8794 0 1px, #fff 1px 5px); outline: 1px dashed #7d8794; outline-offset: -1px; }
@media print { html, body { margin: 0; max-width: none; font-size: 11px; } }
`;

const SWATCHES = SEGMENT_KINDS.map((kind) => `<i class="${kind}"></i>${capitalize(kind)}`);
const LEGEND = `<p class="legend"><small>Prompt tokens, on one scale:${SWATCHES.join('')}</small></p>`;

/** Gives nothing for text that is absent. */
function element(tag: string, text: string | undefined): string {
  return text ? `<${tag}>${escapeMarkup(text)}</${tag}>` : '';
}

function lines(markup: string[]): string {
  return markup.filter(Boolean).join('\n');
}

function renderBar(segments: Segment[]): string {
  const drawn = segments.map(
    ({ kind, width }) => `<i class="${kind}" style="width:${width.toFixed(2)}%"></i>`,
  );
  return `<div class="bar">${drawn.join('') || '–'}</div>`;
}

function renderCell(tag: string, cell: Cell, isFigure: boolean): string {
  if (isBar(cell))
    return `<${tag} class="chart">${renderBar(cell.segments)}${element('small', cell.caption)}</${tag}>`;
  return `<${tag}${isFigure ? ' class="figure"' : ''}>${escapeMarkup(cellText(cell))}</${tag}>`;
}

function renderTable(table: TableBlock): string {
  const row = (tag: string, cells: Cell[]): string => {
    const rendered = cells.map((cell, column) =>
      renderCell(tag, cell, column >= table.firstFigure),
    );
    return `<tr>${rendered.join('')}</tr>`;
  };
  return lines([
    `<table>\n<thead>${row('th', table.head)}</thead>\n<tbody>`,
    lines(table.rows.map((cells) => row('td', cells))),
    '</tbody>\n</table>',
    hasBars(table) ? LEGEND : '',
    element('p', table.note),
  ]);
}

function renderDiff(block: DiffBlock): string {
  const parts = block.diff.parts.map(({ change, text }) => element(DIFF_TAGS[change], text));
  return `${element('p', diffHeading(block))}\n<pre>${parts.join('')}</pre>`;
}

function renderFinding(finding: FindingBlock): string {
  const { cause, difference, remedy } = finding;
  return lines([
    '<article>',
    element('h3', cardTitle(finding)),
    element('p', [cause, ...findingDetails(finding)].join(' ')),
    difference ? renderBlock(difference) : '',
    `<p><strong>Fix:</strong> ${escapeMarkup(remedy)}</p>`,
    '</article>',
  ]);
}

function renderFigures({ figures }: FiguresBlock): string {
  const items = figures.map(
    ({ label, value, detail, look }) =>
      `<div style="border-color:${paint(look)}">${element('dt', label)}<dd>${element('strong', value)} ${element('small', detail)}</dd></div>`,
  );
  return `<dl class="figures">\n${lines(items)}\n</dl>`;
}

function renderShape({ tag, attributes, text = '', children = [] }: Shape): string {
  const written = Object.entries(attributes).map(([name, value]) => {
    const shown = typeof value === 'number' ? String(Number(value.toFixed(1))) : String(value);
    return ` ${name.replace(/[A-Z]/g, '-$&').toLowerCase()}="${escapeMarkup(shown)}"`;
  });
  return `<${tag}${written.join('')}>${escapeMarkup(text)}${children.map(renderShape).join('')}</${tag}>`;
}

function renderChart(chart: Chart): string {
  const { width, height, shapes } = drawChart(chart, CHART_WIDTH);
  return `<svg viewBox="0 0 ${width} ${height}" role="img" aria-label="Cost and plan meters over time">\n${lines(shapes.map(renderShape))}\n</svg>`;
}

function renderBlock(block: Block): string {
  switch (block.kind) {
    case 'verdict':
      return lines([
        ...(block.evidence ?? []).map((text) => element('blockquote', text)),
        block.subject ? `<p>${element('strong', block.subject)}</p>` : '',
        ...block.reasons.map((text) => element('p', text)),
        element('pre', block.command),
      ]);
    case 'paragraph':
      return element(block.isAside ? 'blockquote' : 'p', block.text);
    case 'list':
      return `<ul>\n${lines(block.items.map((item) => element('li', item)))}\n</ul>`;
    case 'table':
      return renderTable(block);
    case 'finding':
      return renderFinding(block);
    case 'figures':
      return renderFigures(block);
    case 'chart':
      return renderChart(block.chart);
    case 'diff':
      return renderDiff(block);
    case 'code':
      return lines([element('p', block.intro), element('pre', block.code)]);
    case 'section':
      // Nothing is folded, because a closed fold would not be printed.
      return lines([element('h2', block.title), ...block.blocks.map(renderBlock)]);
  }
}

export function renderHtml(document: Document): string {
  const heading = headingOf(document);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
${element('title', heading)}
<style>${STYLE}</style>
</head>
<body>
<main>
${element('h1', heading)}
${lines(document.blocks.map(renderBlock))}
</main>
</body>
</html>
`;
}
