// Shows any result. React escapes its text.
import type { JSX, ReactNode } from 'react';
import type { Block, SectionBlock, VerdictBlock } from '#shared/document/blocks.ts';
import { toneOf } from '#shared/document/tone.ts';
import { Diff } from './Diff.tsx';
import { Figures } from './Figures.tsx';
import { Finding } from './Finding.tsx';
import { Command, Notice } from './Notice.tsx';
import { Table, type TableActions } from './Table.tsx';
import { Fold, Lines } from './content.tsx';

interface Actions extends TableActions {
  /** By a table's label, or "chart": what the screen shows in that place. */
  views?: Record<string, ReactNode>;
}

/** The banner above the page already says what the mode may claim, so the evidence is left out. */
function Verdict({ status, headline, subject, reasons, command }: VerdictBlock): JSX.Element {
  return (
    <Notice tone={toneOf(status)}>
      <div className="row">
        <h2>{headline}</h2>
        {subject && <span className="muted">{subject}</span>}
      </div>
      {reasons.map((reason, index) => (
        <p key={index}>{reason}</p>
      ))}
      {command && <Command code={command} />}
    </Notice>
  );
}

function Section({ block, ...actions }: { block: SectionBlock } & Actions): JSX.Element {
  const content = <Document blocks={block.blocks} {...actions} />;
  if (block.isFolded) return <Fold title={block.title}>{content}</Fold>;
  return (
    <section className="stack tight">
      <h2>{block.title}</h2>
      {content}
    </section>
  );
}

function BlockView({ block, ...actions }: { block: Block } & Actions): ReactNode {
  switch (block.kind) {
    case 'verdict':
      return <Verdict {...block} />;
    case 'paragraph':
      return block.isAside ? <small>{block.text}</small> : <p>{block.text}</p>;
    case 'list':
      return <Lines lines={block.items} />;
    case 'table':
      return actions.views?.[block.label] ?? <Table table={block} {...actions} />;
    case 'finding':
      return <Finding finding={block} onOpen={actions.onOpen} />;
    case 'figures':
      return <Figures {...block} />;
    case 'chart':
      return actions.views?.chart;
    case 'diff':
      return <Diff {...block} />;
    case 'code':
      return (
        <div className="stack tight">
          {block.intro && <p>{block.intro}</p>}
          <Command code={block.code} />
        </div>
      );
    case 'section':
      return <Section block={block} {...actions} />;
  }
}

/** A fold stays open, and a list keeps its place, when a block appears before it. */
function keyOf(block: Block, index: number): string | number {
  if (block.kind === 'section') return block.title;
  if (block.kind === 'chart') return block.kind;
  return block.kind === 'table' ? `table ${block.label}` : index;
}

export function Document({ blocks, ...actions }: { blocks: Block[] } & Actions): JSX.Element[] {
  return blocks.map((block, index) => (
    <BlockView key={keyOf(block, index)} block={block} {...actions} />
  ));
}
