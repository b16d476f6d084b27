// A document as GitHub's Markdown, for a pull request or an issue.
import { TEXT_LEGEND } from './bars.ts';
import {
  cardTitle,
  findingDetails,
  headingOf,
  type Block,
  type Document,
  type FindingBlock,
  type TableBlock,
  type VerdictBlock,
} from './blocks.ts';
import { diffHeading, diffText } from './diff.ts';
import { dropControls, escapeMarkdown, escapeMarkup, oneLine } from './escape.ts';
import { cellText, hasBars, type Table } from './table.ts';

/** A month of days still fits. A longer table is folded away. */
const UNFOLDED_ROWS = 31;

function paragraphs(texts: (string | false | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}

function quote(text: string): string {
  return `> ${escapeMarkdown(text)}`;
}

/** The fence is longer than any run of backticks in the code, so nothing in it can end the block. */
function fenced(text: string): string {
  const code = dropControls(text);
  const runs = code.match(/`+/g) ?? [];
  const fence = '`'.repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}\n${code}\n${fence}`;
}

export function markdownTable({ head, rows, firstFigure }: Table): string {
  const rule = head.map((_, column) => (column < firstFigure ? '---' : '---:'));
  const body = rows.map((cells) => cells.map(cellText).map(escapeMarkdown));
  const lines = [head.map(escapeMarkdown), rule, ...body];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function folded(title: string, body: string): string {
  // A summary is HTML, which a blank line would end.
  const summary = escapeMarkup(oneLine(title));
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

function renderTable(table: TableBlock): string {
  const { label, rows, note } = table;
  const body = paragraphs([
    markdownTable(table),
    hasBars(table) && TEXT_LEGEND,
    note && escapeMarkdown(note),
  ]);
  return rows.length > UNFOLDED_ROWS ? folded(label, body) : body;
}

/** Its headline is in the document's heading. */
function renderVerdict({ subject, evidence = [], reasons, command }: VerdictBlock): string {
  return paragraphs([
    ...evidence.map(quote),
    subject && `**${escapeMarkdown(subject)}**`,
    ...reasons.map(escapeMarkdown),
    command && fenced(command),
  ]);
}

function renderFinding(finding: FindingBlock): string {
  const { cause, difference, remedy } = finding;
  return paragraphs([
    `#### ${escapeMarkdown(cardTitle(finding))}`,
    escapeMarkdown([cause, ...findingDetails(finding)].join(' ')),
    difference && renderBlock(difference),
    `**Fix:** ${escapeMarkdown(remedy)}`,
  ]);
}

function renderBlock(block: Block): string {
  switch (block.kind) {
    case 'verdict':
      return renderVerdict(block);
    case 'paragraph':
      return block.isAside ? quote(block.text) : escapeMarkdown(block.text);
    case 'list':
      return block.items.map((item) => `- ${escapeMarkdown(item)}`).join('\n');
    case 'table':
      return renderTable(block);
    case 'finding':
      return renderFinding(block);
    case 'figures':
      return block.figures
        .map(
          ({ label, value, detail }) =>
            `- ${escapeMarkdown(`${label}: ${value}${detail && ` (${detail})`}`)}`,
        )
        .join('\n');
    case 'chart':
      return '';
    case 'diff':
      return paragraphs([escapeMarkdown(diffHeading(block)), fenced(diffText(block))]);
    case 'code':
      return paragraphs([block.intro && escapeMarkdown(block.intro), fenced(block.code)]);
    case 'section': {
      const body = paragraphs(block.blocks.map(renderBlock));
      if (block.isFolded) return folded(block.title, body);
      return `### ${escapeMarkdown(block.title)}\n\n${body}`;
    }
  }
}

export function renderMarkdown(document: Document): string {
  const heading = `## ${escapeMarkdown(headingOf(document))}`;
  return `${paragraphs([heading, ...document.blocks.map(renderBlock)])}\n`;
}
