// A result as a list of blocks. Every string is plain text, which each renderer escapes in its own way.
import { capitalize, uncapitalize } from '../base/text.ts';
import type { BlockDiff } from '../cache/block-diff.ts';
import type { Chart } from './chart.ts';
import type { Link, Table } from './table.ts';

export interface VerdictBlock {
  kind: 'verdict';
  /** Gives the colour and the icon: "passed", "regressed" and so on. */
  status: string;
  headline: string;
  /** What was judged. */
  subject?: string;
  /** What the result may claim. */
  evidence?: string[];
  /** Why it came out that way, a paragraph each. */
  reasons: string[];
  /** The command that removes the obstacle. */
  command?: string;
}

export interface ParagraphBlock {
  kind: 'paragraph';
  text: string;
  /** A remark that qualifies the rest, and is set apart from it. */
  isAside?: boolean;
}

export interface ListBlock {
  kind: 'list';
  items: string[];
}

export interface TableBlock extends Table {
  kind: 'table';
  /** Names it for a screen reader, and for a screen that shows it in its own way. */
  label: string;
  /** Says which rows were left out. The window offers to show more. */
  note?: string;
}

export interface FindingBlock {
  kind: 'finding';
  /** Its cause in a few words, where it has one. */
  label: string | null;
  /** Where it happened, and what it cost. */
  title: string;
  cause: string;
  /** How often it happens, and what that comes to. */
  outlook?: string;
  /** Where the prompts differ, or else in words where that is. */
  difference?: DiffBlock | ParagraphBlock;
  remedy: string;
  /** The remedy as text to paste. Only the window shows it, as the remedy says the same in words. */
  snippets?: CodeBlock[];
  /** Where it happened, with the number of places that are not named. */
  places?: { label: string; links: { text: string; link: Link }[]; more: number };
}

export interface Figure {
  label: string;
  value: string;
  detail: string;
  /** Names its colour, which is that of the same thing in a chart. */
  look: string;
}

/** A few key figures, side by side where there is room. */
export interface FiguresBlock {
  kind: 'figures';
  figures: Figure[];
}

/** Only the window and the HTML draw it. */
export interface ChartBlock {
  kind: 'chart';
  chart: Chart;
}

/** It quotes a prompt, so a document for an export gets one only if the user asks for that. */
export interface DiffBlock {
  kind: 'diff';
  diff: BlockDiff;
  /** The names of the two prompts. */
  from: string;
  to: string;
}

/** Text to be pasted, which no renderer wraps or reflows. */
export interface CodeBlock {
  kind: 'code';
  code: string;
  /** What to do with it. */
  intro?: string;
}

export interface SectionBlock {
  kind: 'section';
  title: string;
  blocks: Block[];
  /** Whether it is one click down, where a renderer has clicks. */
  isFolded: boolean;
}

export type Block =
  | VerdictBlock
  | ParagraphBlock
  | ListBlock
  | TableBlock
  | FindingBlock
  | FiguresBlock
  | ChartBlock
  | DiffBlock
  | CodeBlock
  | SectionBlock;

export interface Document {
  /** Heads an export, with the verdict's headline after it. A screen has its own heading. */
  title: string;
  blocks: Block[];
}

/** Lets a layout say `condition && block`. */
export type OptionalBlock = Block | false | null | undefined;

function hasContent(block: OptionalBlock): block is Block {
  if (!block) return false;
  switch (block.kind) {
    case 'paragraph':
      return block.text !== '';
    case 'list':
      return block.items.length > 0;
    case 'table':
      return block.rows.length > 0;
    case 'section':
      return block.blocks.length > 0;
    default:
      return true;
  }
}

/** Leaves out what is absent or empty, so that no layout has to check. */
export function blocksOf(blocks: OptionalBlock[]): Block[] {
  return blocks.filter(hasContent);
}

export function documentOf(title: string, blocks: OptionalBlock[]): Document {
  return { title, blocks: blocksOf(blocks) };
}

export function verdict(content: Omit<VerdictBlock, 'kind'>): VerdictBlock {
  return { kind: 'verdict', ...content };
}

export function paragraph(text: string): ParagraphBlock {
  return { kind: 'paragraph', text };
}

export function aside(text: string): ParagraphBlock {
  return { kind: 'paragraph', text, isAside: true };
}

export function list(items: string[]): ListBlock {
  return { kind: 'list', items };
}

export function table(label: string, content: Omit<TableBlock, 'kind' | 'label'>): TableBlock {
  return { kind: 'table', label, ...content };
}

export function code(text: string, intro?: string): CodeBlock {
  return { kind: 'code', code: text, intro };
}

export function section(title: string, blocks: OptionalBlock[]): SectionBlock {
  return { kind: 'section', title, blocks: blocksOf(blocks), isFolded: false };
}

export function fold(title: string, blocks: OptionalBlock[]): SectionBlock {
  return { ...section(title, blocks), isFolded: true };
}

/** For a renderer that draws a finding as a card. In running text, the cause follows the title anyway. */
export function cardTitle({ label, title }: FindingBlock): string {
  return label ? `${capitalize(label)}: ${uncapitalize(title)}` : title;
}

/** What stands between its cause and its remedy, a paragraph each. */
export function findingDetails({ outlook, places }: FindingBlock): string[] {
  const names = places?.links.map(({ text }) => text) ?? [];
  if (places?.more) names.push(`and ${places.more} more`);
  const where = places && `${places.label}: ${names.join('; ')}.`;
  return [outlook, where].filter((text) => text !== undefined);
}

export function findingText(finding: FindingBlock): string {
  const { title, cause, remedy } = finding;
  return [`${title}:`, cause, ...findingDetails(finding), remedy].join(' ');
}

export function isFold(block: Block): boolean {
  return block.kind === 'section' && block.isFolded;
}

/** The heading of an export, such as "ACP Qualify: Passed (live)". */
export function headingOf({ title, blocks }: Document): string {
  const [first] = blocks;
  return first?.kind === 'verdict' ? `${title}: ${first.headline}` : title;
}
