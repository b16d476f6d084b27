import type { Audit } from '../audit/audit.ts';
import { renderMarkdown } from '../document/markdown.ts';
import { auditDocument } from './audit-document.ts';

export function auditToMarkdown(audit: Audit): string {
  return renderMarkdown(auditDocument(audit));
}
