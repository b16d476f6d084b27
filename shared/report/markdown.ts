import {
  caseTable,
  details,
  findings,
  headline,
  outcome,
  subject,
  type Table,
} from './describe.ts';
import { escapeMarkdown } from './escape.ts';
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

export function toMarkdown(report: Report): string {
  return markdownDocument([
    `## ACP Qualify: ${headline(report)}`,
    `> ${report.evidence}`,
    `**${escapeMarkdown(subject(report))}.** ${escapeMarkdown(outcome(report))}`,
    report.reason?.command && `\`${report.reason.command}\``,
    markdownTable(caseTable(report)),
    ...findings(report).map(({ title, lines }) => `**${title}**\n\n${markdownList(lines)}`),
    ...details(report).map(
      ({ title, lines }) =>
        `<details><summary>${title}</summary>\n\n${markdownList(lines)}\n\n</details>`,
    ),
  ]);
}
