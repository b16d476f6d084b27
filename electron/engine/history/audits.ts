// Where the tokens went: a query on the stored requests. It reads no session file.
import { Auditor, type AuditView } from '#shared/audit/audit.ts';
import { ALL_TIME } from '#shared/audit/span.ts';
import type { Context } from '../context/context.ts';
import { scopeOf, type FileQuery, type FileSurvey } from '../session-files/read-changed.ts';
import { rejudge } from '../session-files/rejudge.ts';

export function auditOfStored(
  context: Context,
  query: FileQuery,
  { warnings, known_from }: FileSurvey,
): AuditView {
  const { requests, sessionFiles } = context.store;
  const { span } = query;
  rejudge(context.store);
  const scope = scopeOf(context, query);
  const auditor = new Auditor(span, known_from);
  for (const group of requests.groups(scope)) auditor.add(group);
  if (span.to < Date.now()) {
    const since = scopeOf(context, { ...query, span: { from: span.to, to: ALL_TIME.to } });
    for (const group of requests.groups(since)) auditor.addLater(group);
  }
  const count = sessionFiles.damagedLines(scope.places, span.from);
  return auditor.result([...warnings, count > 0 && { code: 'line_damaged', count }]);
}
