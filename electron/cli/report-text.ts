import type { Context } from '#engine/context/context.ts';
import { inspectRequests } from '#engine/history/inspect.ts';
import { describeDiff, type BlockDiff } from '#shared/cache/block-diff.ts';
import { breakdownsIn, type Breakdown } from '#shared/report/describe-audit.ts';
import { caseTable } from '#shared/report/describe-cases.ts';
import { headline, highlights, outcome, subject, toneStatus } from '#shared/report/describe.ts';
import { TEXT_LEGEND, listedRows, requestRows, requestTable } from '#shared/report/requests.ts';
import type { Report } from '#shared/report/schema.ts';
import { blocksOf, section, type Block } from '#shared/document/blocks.ts';
import { wasStored } from '#shared/report/summary.ts';
import type { Section } from '#shared/document/table.ts';
import { paragraphs, styled, styledStatus, textSection, textTable } from './terminal.ts';

function requestsText(report: Report, isWhole: boolean): string | false {
  const { rows, note } = isWhole ? { rows: requestRows(report), note: '' } : listedRows(report);
  return (
    rows.length > 0 && [textTable(requestTable(rows)), TEXT_LEGEND, note].filter(Boolean).join('\n')
  );
}

export function textBreakdown({ title, table }: Breakdown): string {
  return `${styled('bold', title)}\n${textTable(table)}`;
}

export function reportText(report: Report, more: Section[], isWhole = false): string {
  const title = styled('bold', styledStatus(toneStatus(report), headline(report)));
  const hasCases = report.cases.length > 0;
  return paragraphs(
    `${title}  ${subject(report)}\n${report.evidence}`,
    hasCases && textTable(caseTable(report)),
    outcome(report),
    report.reason?.command && `  ${report.reason.command}`,
    (isWhole || !hasCases || Boolean(report.options.grow)) && requestsText(report, isWhole),
    ...highlights(report).map(textSection),
    ...breakdownsIn(report).map(textBreakdown),
    ...more.map(textSection),
  );
}

export function nextSteps(report: Report, self: string, first: (string | false)[] = []): Section {
  const { id, mode, requests } = report;
  const lines = [
    ...first,
    mode === 'live' &&
      requests.begun > 0 &&
      `Add your own reading: ${self} observe --run ${id} --phase after`,
    `Details and protocol log: ${self} show ${id} --log`,
    `Report: ${self} export ${id} --format md`,
  ];
  return { title: 'Next', lines: wasStored(report) ? lines.flatMap((line) => line || []) : [] };
}

function diffLines(diff: BlockDiff | null | undefined): string[] {
  if (!diff) return [];
  const marks = { same: ['', ''], removed: ['[-', '-]'], added: ['{+', '+}'] };
  const text = diff.parts.map((part) => marks[part.change].join(part.text)).join('');
  return [`${describeDiff(diff)}:  ${text.replace(/\s+/g, ' ')}`];
}

/** For the first miss of each cause. Prompt text goes to the terminal only, and to no export. */
export function missDiffs(context: Context, report: Report): Section[] {
  const misses = [...report.model_requests.entries()].filter(([, one]) => one.outcome === 'miss');
  const indexes = [...Map.groupBy(misses, ([, { cause }]) => cause?.message).values()].flatMap(
    ([first]) => first?.[0] ?? [],
  );
  if (indexes.length === 0 || !wasStored(report)) return [];
  return inspectRequests(context, report.id, indexes).map((diff, at) => ({
    title: `First difference in request ${Number(indexes[at]) + 1}, as [-before-]{+now+}`,
    lines: diffLines(diff),
  }));
}

/** For the first miss of each cause. These quote prompts, so they are for the terminal only. */
export function firstDifferences(context: Context, report: Report): Block[] {
  const misses = [...report.model_requests.entries()].filter(([, one]) => one.outcome === 'miss');
  const byCause = Map.groupBy(misses, ([, { cause }]) => cause?.message);
  const firsts = [...byCause.values()].flatMap((group) => group.slice(0, 1));
  if (firsts.length === 0 || !wasStored(report)) return [];
  const diffs = inspectRequests(
    context,
    report.id,
    firsts.map(([index]) => index),
  );
  const sections = firsts.map(([index, { continues }], at) => {
    const diff = diffs[at];
    const [from, to] = [`request ${Number(continues) + 1}`, `request ${index + 1}`];
    return section(`First difference in ${to}`, [diff && { kind: 'diff', diff, from, to }]);
  });
  return blocksOf(sections);
}
