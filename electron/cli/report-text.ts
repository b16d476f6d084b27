// A run's report on the user's own terminal, which may show what no export holds.
import { diffsOfFindings } from '#engine/history/inspect.ts';
import { code, isFold, section, type Block, type OptionalBlock } from '#shared/document/blocks.ts';
import { reportDocument } from '#shared/report/document.ts';
import type { Report } from '#shared/report/schema.ts';
import { wasStored } from '#shared/report/summary.ts';
import type { Invocation } from './invocation.ts';
import { terminalText } from './terminal.ts';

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
  const { blocks } = reportDocument(report, { diffs: diffsOfFindings(context, report) });
  return terminalText([
    ...blocks.filter((block) => !isFold(block)),
    wasStored(report) && nextSteps(report, self, offer),
  ]);
}
