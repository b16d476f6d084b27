// A document as GitHub's Markdown, for a pull request or an issue.
import { TEXT_LEGEND } from './bars.ts';
import { headingOf, type Block, type Document, type VerdictBlock } from './blocks.ts';
import { diffHeading, diffText } from './diff.ts';
import { escapeMarkdown, escapeMarkup } from './escape.ts';
import { cellText, hasBars, type Table } from './table.ts';

function paragraphs(texts: (string | false | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}

function quote(text: string): string {
  return `> ${escapeMarkdown(text)}`;
}

/** The fence is longer than any run of backticks in the code, so nothing in it can end the block. */
function fenced(code: string): string {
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

/** Its headline is in the document's heading. */
function renderVerdict({ subject, evidence = [], reasons, command }: VerdictBlock): string {
  return paragraphs([
    ...evidence.map(quote),
    subject && `**${escapeMarkdown(subject)}**`,
    ...reasons.map(escapeMarkdown),
    command && fenced(command),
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
      return paragraphs([markdownTable(block), hasBars(block) && TEXT_LEGEND]);
    case 'finding':
      return `- ${escapeMarkdown(`${block.title}: ${block.cause} ${block.remedy}`)}`;
    case 'diff':
      return paragraphs([escapeMarkdown(diffHeading(block)), fenced(diffText(block))]);
    case 'code':
      return paragraphs([block.intro && escapeMarkdown(block.intro), fenced(block.code)]);
    case 'section': {
      const body = paragraphs(block.blocks.map(renderBlock));
      if (!block.isFolded) return `**${escapeMarkdown(block.title)}**\n\n${body}`;
      // A summary is HTML, which a blank line would end.
      const summary = escapeMarkup(block.title).replace(/\s+/g, ' ');
      return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
    }
  }
}

export function renderMarkdown(document: Document): string {
  const heading = `## ${escapeMarkdown(headingOf(document))}`;
  return `${paragraphs([heading, ...document.blocks.map(renderBlock)])}\n`;
}
