// An export as its reader will see it. A long one is cut short, so that the menu opens at once.
import type { JSX } from 'react';
import { formatCount } from '#shared/base/figures.ts';
import { aside, headingOf, type Block } from '#shared/document/blocks.ts';
import type { Export } from '#shared/document/export.ts';
import { Document } from '../Document.tsx';
import { StillChart } from '../UsageChart.tsx';

const SHOWN_ROWS = 100;
const SHOWN_CHARACTERS = 50_000;

function previewOf(block: Block): Block[] {
  switch (block.kind) {
    case 'verdict':
      // A screen has a banner for what the result may claim, and an export has to say it itself.
      return [...(block.evidence ?? []).map(aside), block];
    case 'table': {
      if (block.rows.length <= SHOWN_ROWS) return [block];
      const note = `The export has all ${formatCount(block.rows.length)} rows.`;
      return [{ ...block, rows: block.rows.slice(0, SHOWN_ROWS), note }];
    }
    case 'section':
      return [{ ...block, blocks: block.blocks.flatMap(previewOf) }];
    default:
      return [block];
  }
}

export function Preview({ text, document, hasChart }: Export & { hasChart: boolean }): JSX.Element {
  if (!document) {
    return (
      <>
        <pre>{text.slice(0, SHOWN_CHARACTERS)}</pre>
        {text.length > SHOWN_CHARACTERS && <small>The export goes on from here.</small>}
      </>
    );
  }
  const chart = document.blocks.find((block) => block.kind === 'chart')?.chart;
  const picture = hasChart && chart && <StillChart chart={chart} />;
  return (
    <div className="stack">
      <h2>{headingOf(document)}</h2>
      <Document blocks={document.blocks.flatMap(previewOf)} views={{ chart: picture }} />
    </div>
  );
}
