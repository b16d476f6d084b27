import { capitalize } from '../text.ts';
import { LEGEND, barsOf } from './chart.ts';
import {
  caseTable,
  details,
  findings,
  headline,
  outcome,
  subject,
  type Section,
  type Table,
} from './describe.ts';
import { escapeMarkup as text } from './escape.ts';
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
figcaption { grid-column: 2; color: #59636e; font-size: .85rem; }
figcaption i { display: inline-block; width: .75rem; height: .75rem; margin: 0 .3rem -.1rem .75rem; }
.bar { display: flex; height: 1.25rem; }
.bar i { min-width: 2px; }
.uncached { background: #7d8794; }
.written { background: #d9822b; }
.read { background: #1f6feb; }
.unreported { background: repeating-linear-gradient(135deg, #7d8794 0 1px, #fff 1px 5px); outline: 1px dashed #7d8794; outline-offset: -1px; }
@media print { html, body { margin: 0; max-width: none; font-size: 11px; } }
`;

function table({ head, rows, firstFigure }: Table): string {
  const row = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell, column) => `<${tag}${column < firstFigure ? '' : ' class="figure"'}>${text(cell)}</${tag}>`).join('')}</tr>`;
  return `<table>\n<thead>${row('th', head)}</thead>\n<tbody>\n${rows.map((cells) => row('td', cells)).join('\n')}\n</tbody>\n</table>`;
}

function chart({ cases }: Report): string {
  const bars = barsOf(cases).map(({ name, segments }) => {
    const drawn = segments.map(
      ({ kind, width }) => `<i class="${kind}" style="width:${width.toFixed(2)}%"></i>`,
    );
    return `<span>${text(name)}</span><div class="bar">${drawn.join('') || '–'}</div>`;
  });
  const legend = LEGEND.map((kind) => `<i class="${kind}"></i>${capitalize(kind)}`);
  return `<figure>\n${bars.join('\n')}\n<figcaption>Prompt tokens, on one scale:${legend.join('')}</figcaption>\n</figure>`;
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
${chart(report)}
${table(caseTable(report))}
${[...findings(report), ...details(report)].map(section).join('\n')}
</main>
</body>
</html>
`;
}
