import { escapeMarkdown } from '../document/escape.ts';
import type { Section } from '../document/table.ts';

export { markdownTable } from '../document/markdown.ts';

export function markdownList(lines: string[]): string {
  return lines.map((line) => `- ${escapeMarkdown(line)}`).join('\n');
}

export function markdownSection({ title, lines }: Section): string {
  return `**${title}**\n\n${markdownList(lines)}`;
}

export function markdownDocument(blocks: (string | undefined)[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
