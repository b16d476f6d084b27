import type { Audit } from '../audit/audit.ts';
import { renderHtml } from '../document/html.ts';
import { renderMarkdown } from '../document/markdown.ts';
import { auditDocument, type AuditOptions } from './audit-document.ts';

/** It takes no project names, so an export can only hold their aliases. */
export function exportAudit(
  audit: Audit,
  format: 'md' | 'html',
  { readAt, chart }: Pick<AuditOptions, 'readAt' | 'chart'>,
): string {
  const document = auditDocument(audit, { readAt, chart });
  return format === 'html' ? renderHtml(document) : renderMarkdown(document);
}
