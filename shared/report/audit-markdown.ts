import type { Audit } from '../audit/audit.ts';
import { AUDIT_LIMITS, auditSections, breakdownsOf, describeTotals } from './describe-audit.ts';
import { escapeMarkdown } from '../document/escape.ts';
import { markdownBreakdown, markdownDocument, markdownSection } from './markdown.ts';

export function auditToMarkdown(audit: Audit): string {
  return markdownDocument([
    '## ACP Qualify: where the tokens went',
    `> ${AUDIT_LIMITS}`,
    escapeMarkdown(describeTotals(audit)),
    ...auditSections(audit).map(markdownSection),
    ...breakdownsOf(audit).map(markdownBreakdown),
  ]);
}
