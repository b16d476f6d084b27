import type { Audit } from '../audit/audit.ts';
import { exportOf, type Export } from '../document/export.ts';
import { auditDocument, type AuditOptions } from './audit-document.ts';

/** It takes no project names, so an export can only hold their aliases. */
export function exportAudit(
  audit: Audit,
  format: 'md' | 'html',
  { readAt, chart }: Pick<AuditOptions, 'readAt' | 'chart'>,
): Export {
  return exportOf(auditDocument(audit, { readAt, chart }), format);
}
