import type { AuditView } from '#shared/audit/audit.ts';
import type { Context } from '../context/context.ts';
import type { JobControl } from '../context/control.ts';
import { auditOfStored } from '../history/audits.ts';
import {
  readChangedFiles,
  type FileQuery,
  type FileSurvey,
} from '../session-files/read-changed.ts';

export async function audit(
  context: Context,
  query: FileQuery,
  control: JobControl,
): Promise<AuditView & { survey: FileSurvey }> {
  const survey = await readChangedFiles(context, query, control);
  return { ...auditOfStored(context, query, survey), survey };
}
