import type { Table } from '../table.ts';
import { caseTable } from './describe-cases.ts';
import { details, headline, highlights, outcome, subject } from './describe.ts';
import { escapeMarkdown } from './escape.ts';
import { TEXT_LEGEND, requestRows, requestTable } from './requests.ts';
import type { Report } from './schema.ts';

export function markdownTable({ head, rows, firstFigure }: Table): string {
  const rule = head.map((_, column) => (column < firstFigure ? '---' : '---:'));
  const lines = [head.map(escapeMarkdown), rule, ...rows.map((row) => row.map(escapeMarkdown))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function markdownList(lines: string[]): string {
  return lines.map((line) => `- ${escapeMarkdown(line)}`).join('\n');
}

export function markdownDocument(blocks: (string | undefined)[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** A longer table is folded away. */
const UNFOLDED_REQUESTS = 30;

function folded(title: string, body: string): string {
  return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

export function toMarkdown(report: Report): string {
  const rows = requestRows(report);
  const requests =
    rows.length > 0 ? `${markdownTable(requestTable(rows))}\n\n${TEXT_LEGEND}` : undefined;
  const hasCases = report.cases.length > 0;
  const isFolded = hasCases || rows.length > UNFOLDED_REQUESTS;
  return markdownDocument([
    `## ACP Qualify: ${headline(report)}`,
    `> ${report.evidence}`,
    `**${escapeMarkdown(subject(report))}.** ${escapeMarkdown(outcome(report))}`,
    // Indented, so that nothing in a path can end the code.
    report.reason?.command?.replace(/^/gm, '    '),
    hasCases ? markdownTable(caseTable(report)) : undefined,
    isFolded ? undefined : requests,
    ...highlights(report).map(({ title, lines }) => `**${title}**\n\n${markdownList(lines)}`),
    isFolded ? requests && folded('Each request', requests) : undefined,
    ...details(report).map(({ title, lines }) => folded(title, markdownList(lines))),
  ]);
}
