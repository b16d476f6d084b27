// Where the tokens went: a query on the stored requests. It reads no session file.
import { Auditor, type AuditView } from '#shared/audit/audit.ts';
import type { Context } from '../context/context.ts';
import { scopeOf, type FileQuery, type FileSurvey } from '../session-files/read-changed.ts';
import { rejudge } from '../session-files/rejudge.ts';

export function auditOfStored(
  context: Context,
  query: FileQuery,
  { warnings, coverage }: FileSurvey,
  grain?: number,
): AuditView {
  const { requests, sessionFiles } = context.store;
  rejudge(context.store);
  const scope = scopeOf(context, query);
  const auditor = new Auditor(query.span, coverage);
  for (const group of requests.groups(scope, grain)) auditor.add(group);
  const count = sessionFiles.damagedLines(scope.places, query.span.from);
  return auditor.result([...warnings, count > 0 && { code: 'line_damaged', count }]);
}
