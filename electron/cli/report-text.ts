// A run's report on the user's own terminal, which may show what no export holds.
import { privateParts } from '#engine/history/inspect.ts';
import { code, isFold, section, type Block, type OptionalBlock } from '#shared/document/blocks.ts';
import { isNote } from '#shared/messages/warnings.ts';
import { plural } from '#shared/base/figures.ts';
import { reportDocument } from '#shared/report/document.ts';
import type { Report } from '#shared/report/schema.ts';
import { hasOwnReadingAfter, hasSpent, wasStored } from '#shared/report/summary.ts';
import type { Invocation } from './invocation.ts';
import { terminalText } from './terminal.ts';

function nextSteps(report: Report, self: string, offer: OptionalBlock): Block {
  const { id, warnings } = report;
  const notes = warnings.filter(isNote).length;
  const details =
    notes > 0 ? `the details, ${plural(notes, 'note')} about this run,` : 'the details';
  return section('Next', [
    offer,
    hasSpent(report) &&
      !hasOwnReadingAfter(report) &&
      code(`${self} observe --run ${id} --phase after`, 'Record your plan usage after the run:'),
    code(`${self} show ${id} --log`, `Show ${details} and the protocol log:`),
    code(`${self} export ${id} --format md`, 'Export the report:'),
  ]);
}

/** What is printed when a run ends. It leaves the folded details to `show`. */
export function resultText(
  { context, self }: Invocation,
  report: Report,
  offer?: OptionalBlock,
): string {
  const { blocks } = reportDocument(report, privateParts(context, report));
  return terminalText([
    ...blocks.filter((block) => !isFold(block)),
    wasStored(report) && nextSteps(report, self, offer),
  ]);
}
