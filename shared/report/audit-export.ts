import type { Audit } from '../audit/audit.ts';
import type { Chart } from '../document/chart.ts';
import { renderHtml } from '../document/html.ts';
import { renderMarkdown } from '../document/markdown.ts';
import { auditDocument } from './audit-document.ts';

/** It takes no project names, so an export can only hold their aliases. */
export function exportAudit(audit: Audit, format: 'md' | 'html', chart?: Chart | null): string {
  const document = auditDocument(audit, { chart });
  return format === 'html' ? renderHtml(document) : renderMarkdown(document);
}
