// A run's report on the user's own terminal, which may show what no export holds.
import type { Context } from '#engine/context/context.ts';
import { inspectRequests } from '#engine/history/inspect.ts';
import {
  code,
  isFold,
  section,
  type Block,
  type DiffBlock,
  type OptionalBlock,
} from '#shared/document/blocks.ts';
import { reportDocument } from '#shared/report/document.ts';
import type { Report } from '#shared/report/schema.ts';
import { wasStored } from '#shared/report/summary.ts';
import type { Invocation } from './invocation.ts';
import { terminalText } from './terminal.ts';

/** The index of the first request that missed for each cause. */
function firstMisses({ model_requests }: Report): number[] {
  const byCause = new Map<string | undefined, number>();
  for (const [index, { outcome, cause }] of model_requests.entries())
    if (outcome === 'miss' && !byCause.has(cause?.message)) byCause.set(cause?.message, index);
  return [...byCause.values()];
}

/** An import has no prompts to compare, and a run that was not stored has no trace. */
export function diffsOf(context: Context, report: Report): DiffBlock[] {
  if (report.kind === 'import' || !wasStored(report)) return [];
  const indexes = firstMisses(report);
  if (indexes.length === 0) return [];
  const diffs = inspectRequests(context, report.id, indexes);
  const blocks: DiffBlock[] = [];
  for (const [at, index] of indexes.entries()) {
    const diff = diffs[at];
    const before = Number(report.model_requests[index]?.continues);
    if (diff)
      blocks.push({
        kind: 'diff',
        diff,
        from: `request ${before + 1}`,
        to: `request ${index + 1}`,
      });
  }
  return blocks;
}

function nextSteps({ id, mode, requests }: Report, self: string, offer: OptionalBlock): Block {
  const hasSpent = mode === 'live' && requests.begun > 0;
  return section('Next', [
    offer,
    hasSpent && code(`${self} observe --run ${id} --phase after`, 'Add your own reading:'),
    code(`${self} show ${id} --log`, 'Details and protocol log:'),
    code(`${self} export ${id} --format md`, 'Report:'),
  ]);
}

/** What is printed when a run ends. It leaves the folded details to `show`. */
export function resultText(
  { context, self }: Invocation,
  report: Report,
  offer?: OptionalBlock,
): string {
  const { blocks } = reportDocument(report, { diffs: diffsOf(context, report) });
  return terminalText([
    ...blocks.filter((block) => !isFold(block)),
    wasStored(report) && nextSteps(report, self, offer),
  ]);
}
