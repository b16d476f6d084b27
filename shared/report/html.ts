import { cellText, type Section, type Table } from '../document/table.ts';
import { capitalize } from '../base/text.ts';
import { SEGMENT_KINDS as LEGEND } from '../document/bars.ts';
import { barsOf, type Segment } from './chart.ts';
import { caseTable } from './describe-cases.ts';
import { details, headline, highlights, outcome, subject } from './describe.ts';
import { escapeMarkup as text } from '../document/escape.ts';
import { requestRows, requestTable } from './requests.ts';
import type { Report } from './schema.ts';

const STYLE = `
body { font: 14px/1.5 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
* { print-color-adjust: exact; }
h1 { font-size: 1.6rem; margin: 0 0 .5rem; }
h2 { font-size: 1rem; margin: 1.5rem 0 .25rem; break-after: avoid; }
ul { margin: 0; padding-left: 1.2rem; }
li { white-space: pre-wrap; }
li, tr, figure { break-inside: avoid; }
.evidence { border-left: 4px solid #59636e; background: #f3f5f7; padding: .5rem .75rem; }
.evidence.live { border-color: #9a4a00; background: #fff1dc; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { text-align: left; padding: .35rem .5rem; border-bottom: 1px solid #d5dae0; }
.figure { text-align: right; }
figure { display: grid; grid-template-columns: max-content 1fr; gap: .4rem .75rem; align-items: center; margin: 1.25rem .5rem; }
figcaption, .legend { grid-column: 2; color: #59636e; font-size: .85rem; }
figcaption i, .legend i { display: inline-block; width: .75rem; height: .75rem; margin: 0 .3rem -.1rem .75rem; }
.bar { display: flex; height: 1.25rem; }
.requests { font-size: .8rem; }
.requests .bar { width: 8rem; height: .8rem; }
.bar i { min-width: 2px; }
.lost { background: repeating-linear-gradient(135deg, #bf2330 0 3px, #f0a9ae 3px 5px); }
.uncached { background: #7d8794; }
.written { background: #d9822b; }
.read { background: #1f6feb; }
.unreported { background: repeating-linear-gradient(135deg, #7d8794 0 1px, #fff 1px 5px); outline: 1px dashed #7d8794; outline-offset: -1px; }
@media print { html, body { margin: 0; max-width: none; font-size: 11px; } }
`;

function bar(segments: Segment[]): string {
  const drawn = segments.map(
    ({ kind, width }) => `<i class="${kind}" style="width:${width.toFixed(2)}%"></i>`,
  );
  return `<div class="bar">${drawn.join('') || '–'}</div>`;
}

/** `drawn` gives the markup of a cell that is not text. */
function table(
  { head, rows, firstFigure }: Table,
  drawn?: (row: number, column: number) => string | false,
): string {
  const line = (tag: string, cells: string[], row?: number): string => {
    const cell = (content: string, column: number): string =>
      `<${tag}${column < firstFigure ? '' : ' class="figure"'}>${(row !== undefined && drawn?.(row, column)) || text(content)}</${tag}>`;
    return `<tr>${cells.map(cell).join('')}</tr>`;
  };
  return `<table>\n<thead>${line('th', head)}</thead>\n<tbody>\n${rows.map((cells, row) => line('td', cells.map(cellText), row)).join('\n')}\n</tbody>\n</table>`;
}

const SCALE = `Prompt tokens, on one scale:${LEGEND.map((kind) => `<i class="${kind}"></i>${capitalize(kind)}`).join('')}`;

function cases(report: Report): string {
  if (report.cases.length === 0) return '';
  const bars = barsOf(report).map(
    ({ name, segments }) => `<span>${text(name)}</span>${bar(segments)}`,
  );
  return `<figure>\n${bars.join('\n')}\n<figcaption>${SCALE}</figcaption>\n</figure>\n${table(caseTable(report))}`;
}

function requests(report: Report): string {
  const rows = requestRows(report);
  if (rows.length === 0) return '';
  const cells = requestTable(rows);
  const drawn = table(
    cells,
    (row, column) => column === cells.firstFigure - 1 && bar(rows[row]?.segments ?? []),
  );
  return `<section class="requests">\n<h2>Each request</h2>\n${drawn}\n<p class="legend">${SCALE}</p>\n</section>`;
}

function section({ title, lines }: Section): string {
  return `<h2>${text(title)}</h2>\n<ul>\n${lines.map((line) => `<li>${text(line)}</li>`).join('\n')}\n</ul>`;
}

export function toHtml(report: Report): string {
  const title = text(`ACP Qualify: ${headline(report)}`);
  const command = report.reason?.command ? ` <code>${text(report.reason.command)}</code>` : '';
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
<h1>${title}</h1>
<p class="evidence ${report.mode}">${text(report.evidence)}</p>
<p><strong>${text(subject(report))}.</strong> ${text(outcome(report))}${command}</p>
${[cases(report), ...highlights(report).map(section), requests(report), ...details(report).map(section)].join('\n')}
</main>
</body>
</html>
`;
}
