// The procedure's cases, each with its bar and its counters.
import { truncate } from '../base/text.ts';
import { barScale, type Stack } from '../document/bars.ts';
import { table, type TableBlock } from '../document/blocks.ts';
import { barCell, statusCell } from '../document/table.ts';
import { CASES, caseName } from '../procedure/cases.ts';
import {
  COUNTERS,
  COUNTER_LABELS,
  PROMPT_COUNTERS,
  byCounter,
  formatTotal,
  total,
} from '../trace/tokens.ts';
import { describeLifetimes, notFinal } from './describe-cases.ts';
import { markedLoss } from './requests.ts';
import type { CaseReport, Report } from './schema.ts';

const SHOWN_ANSWER = 60;

/** A dash where no request was made, so that there was nothing to report. */
export function counterCells({ status, totals, usage }: CaseReport): string[] {
  const requests = Object.values(usage?.requests ?? {});
  return COUNTERS.map((counter) => {
    const sum = totals[counter];
    if (sum.of === 0) return '–';
    if (sum.value === null && status === 'running') return 'waiting';
    return formatTotal(sum) + (counter === 'output_tokens' ? notFinal(requests) : '');
  });
}

function stackOf({ totals, status, usage }: CaseReport, { model_requests }: Report): Stack {
  const requests = model_requests.filter(({ session }) => session === usage?.native_session_id);
  return {
    tokens: byCounter((counter) => totals[counter].value),
    lost: total(requests.map(markedLoss)).value,
    hasGap:
      status !== 'running' &&
      PROMPT_COUNTERS.some((counter) => totals[counter].reported < totals[counter].of),
  };
}

function captionOf({ id, answer, usage }: CaseReport): string {
  const facts = Object.values(usage?.requests ?? {})
    .filter((request) => request.cache_creation_input_tokens !== 0)
    .map(describeLifetimes);
  if (answer) facts.unshift(`answered “${truncate(answer, SHOWN_ANSWER)}”`);
  return facts.join('; ') || CASES[id].purpose;
}

export function caseTable(report: Report): TableBlock {
  const { cases } = report;
  const draw = barScale(cases.map((one) => stackOf(one, report)));
  return table('Tokens by case', {
    head: ['Case', 'Status', 'Prompt', ...Object.values(COUNTER_LABELS)],
    rows: cases.map((one, index) => [
      caseName(cases, index),
      statusCell(one.status),
      barCell(draw(stackOf(one, report)), captionOf(one)),
      ...counterCells(one),
    ]),
    firstFigure: 3,
  });
}
