import { caseName } from '../procedure/cases.ts';
import type { Notice } from '../messages/warnings.ts';
import { alertLabels } from '../spending/alerts.ts';
import { PLAIN_TEXT, textTable } from '../document/text-table.ts';
import { COUNTERS } from '../trace/tokens.ts';
import { counterCells } from './case-table.ts';
import { subject } from './describe.ts';
import { escapeMarkup as text } from '../document/escape.ts';
import { REQUEST_FIGURES, describePurpose, requestFigures, requestTable } from './requests.ts';
import type { CaseReport, Report } from './schema.ts';

interface Test extends Pick<CaseReport, 'status'> {
  reason: Notice | null;
  name: string;
  output: string;
}

function resultTag(status: Test['status']): 'failure' | 'error' | 'skipped' | null {
  if (status === 'passed') return null;
  if (status === 'not_run') return 'skipped';
  return status === 'failed' ? 'failure' : 'error';
}

const STATUSES = { hit: 'passed', miss: 'failed', excused: 'not_run' } as const;
const FIGURE_NAMES = REQUEST_FIGURES.map((label) => label.toLowerCase());

function requestTests({ model_requests }: Report): Test[] {
  const tests: Test[] = [];
  for (const [index, request] of model_requests.entries()) {
    const { outcome, cause, session } = request;
    if (outcome === 'unjudged') continue;
    const figures = requestFigures(request).map(
      (cell, column) => `${FIGURE_NAMES[column]}=${cell}`,
    );
    tests.push({
      name: `request ${index + 1} (${session}, ${describePurpose(request)})`,
      status: STATUSES[outcome],
      reason: cause && { code: cause.code, message: `${cause.message} ${cause.remedy}` },
      output: figures.join(' '),
    });
  }
  return tests;
}

function testsOf(report: Report): Test[] {
  const tests: Test[] =
    report.kind !== 'procedure'
      ? requestTests(report)
      : report.cases.map((one, index) => ({
          ...one,
          name: caseName(report.cases, index),
          output: counterCells(one)
            .map((cell, column) => `${COUNTERS[column]}=${cell}`)
            .join(' '),
        }));
  // A run that was stopped between cases must not read as green.
  const hidden =
    report.verdict !== 'passed' && !tests.some(({ status }) => status === report.verdict);
  return hidden
    ? [...tests, { name: 'run', status: report.verdict, reason: report.reason, output: '' }]
    : tests;
}

export function toJunit(report: Report): string {
  const tests = testsOf(report);
  const count = (tag: string): number =>
    tests.filter(({ status }) => resultTag(status) === tag).length;
  const properties = {
    evidence: report.evidence,
    verdict: report.verdict,
    subject: subject(report),
    run: report.id,
    note: report.note,
    ...Object.fromEntries(report.warnings.map(({ code, message }) => [code, message])),
  };
  const testCase = ({ name, status, reason, output }: Test): string => {
    const tag = resultTag(status);
    const result = tag
      ? `<${tag} type="${reason?.code ?? status}" message="${text(reason?.message ?? status)}"/>`
      : '';
    return `    <testcase classname="acp-qualify.${report.mode}" name="${text(name)}">${result}<system-out>${text(output)}</system-out></testcase>`;
  };

  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="${[`ACP Qualify (${report.mode})`, ...alertLabels(report.warnings)].join(', ')}" tests="${tests.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}" timestamp="${report.started_at.slice(0, 19)}">
    <properties>
${Object.entries(properties)
  .map(([name, value]) => `      <property name="${name}" value="${text(value)}"/>`)
  .join('\n')}
    </properties>
${tests.map(testCase).join('\n')}
    <system-out>${text(textTable(requestTable(report, true), PLAIN_TEXT) ?? '')}</system-out>
  </testsuite>
</testsuites>
`;
}
