import { formatCount } from '../base/figures.ts';
import { markdownTable } from '../document/markdown.ts';
import type { Section } from '../document/table.ts';
import { breakdownsIn, type Breakdown } from './describe-audit.ts';
import { caseTable } from './describe-cases.ts';
import { details, headline, highlights, outcome, subject } from './describe.ts';
import { escapeMarkdown } from '../document/escape.ts';
import { LISTED_REQUESTS, TEXT_LEGEND, listedRows, requestTable } from './requests.ts';
import type { Report } from './schema.ts';

export { markdownTable };

export function markdownList(lines: string[]): string {
  return lines.map((line) => `- ${escapeMarkdown(line)}`).join('\n');
}

export function markdownSection({ title, lines }: Section): string {
  return `**${title}**\n\n${markdownList(lines)}`;
}

export function markdownBreakdown({ title, table }: Breakdown): string {
  return `**${title}**\n\n${markdownTable(table)}`;
}

export function markdownDocument(blocks: (string | undefined)[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** A longer table is folded away. */
const UNFOLDED_REQUESTS = 30;

/** So that the whole stays fit to paste, however long the run. */
function firstOf(lines: string[]): string[] {
  const more = lines.length - LISTED_REQUESTS;
  return more > 0
    ? [...lines.slice(0, LISTED_REQUESTS), `The JSON export has ${formatCount(more)} more.`]
    : lines;
}

function folded(title: string, body: string): string {
  return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

export function toMarkdown(report: Report): string {
  const { rows, note } = listedRows(report);
  const requests =
    rows.length > 0
      ? `${markdownTable(requestTable(rows))}\n\n${TEXT_LEGEND} ${note}`.trimEnd()
      : undefined;
  const breakdowns = breakdownsIn(report);
  const hasCases = report.cases.length > 0;
  const isFolded = hasCases || breakdowns.length > 0 || rows.length > UNFOLDED_REQUESTS;
  return markdownDocument([
    `## ACP Qualify: ${headline(report)}`,
    `> ${report.evidence}`,
    `**${escapeMarkdown(subject(report))}.** ${escapeMarkdown(outcome(report))}`,
    // Indented, so that nothing in a path can end the code.
    report.reason?.command?.replace(/^/gm, '    '),
    hasCases ? markdownTable(caseTable(report)) : undefined,
    isFolded ? undefined : requests,
    ...highlights(report).map(markdownSection),
    ...breakdowns.map(markdownBreakdown),
    isFolded ? requests && folded('Each request', requests) : undefined,
    ...details(report).map(({ title, lines }) => folded(title, markdownList(firstOf(lines)))),
  ]);
}
