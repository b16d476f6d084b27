import {
  caseTable,
  findings,
  headline,
  outcome,
  subject,
  toneStatus,
  type Section,
} from '#shared/report/describe.ts';
import type { Report } from '#shared/report/schema.ts';
import { paragraphs, styled, styledStatus, textSection, textTable } from './terminal.ts';

export function reportText(report: Report, more: Section[]): string {
  const title = styled('bold', styledStatus(toneStatus(report), headline(report)));
  return paragraphs(
    `${title}  ${subject(report)}\n${report.evidence}`,
    textTable(caseTable(report)),
    outcome(report),
    report.reason?.command && `  ${report.reason.command}`,
    ...[...findings(report), ...more].map(textSection),
  );
}
