import type { Command } from 'commander';
import { assertWritable, writeText } from '#engine/base/files.ts';
import type { Context } from '#engine/context/context.ts';
import type { JobResult } from '#engine/jobs/job.ts';
import type { FileQuery } from '#engine/session-files/read-changed.ts';
import { AUDITED_DAYS, parseSpan } from '#shared/audit/span.ts';
import { unique } from '#shared/base/collections.ts';
import { plural } from '#shared/base/figures.ts';
import { InputError } from '#shared/base/input.ts';
import { aside, isFold } from '#shared/document/blocks.ts';
import { isNote } from '#shared/messages/warnings.ts';
import { auditDocument } from '#shared/report/audit-document.ts';
import { invocationOf } from '../invocation.ts';
import { terminalText } from '../terminal.ts';

interface Flags {
  since?: string;
  until?: string;
  tables?: boolean;
  out?: string;
  erase?: boolean;
}

type Audited = JobResult<'audit'>;

/** The code for the picture is only loaded for an export. */
async function writeExport(
  path: string,
  context: Context,
  query: FileQuery,
  audited: Audited,
): Promise<void> {
  const { exportAudit } = await import('#shared/report/audit-export.ts');
  const { chartOf } = await import('#engine/history/audit-picture.ts');
  const format = /\.html?$/i.test(path) ? 'html' : 'md';
  const chart = format === 'html' ? chartOf(context, query, audited.survey, audited) : null;
  await writeText(
    path,
    exportAudit(audited.audit, format, { readAt: audited.survey.read_at, chart }).text,
    'The audit',
  );
}

function detailsOffer({ totals, warnings }: Audited['audit']): string {
  const count = warnings.filter(isNote).length;
  const offers = totals.requests > 0 ? ['each day, session, project, model and client'] : [];
  if (count > 0) offers.push(`${plural(count, 'note')} on what the totals leave out`);
  return `Add --tables to see ${offers.join(', and ')}.`;
}

function auditText(
  { audit, projectNames, survey: { folders, read_at } }: Audited,
  hasTables = false,
): string {
  const { blocks } = auditDocument(audit, { projectNames, readAt: read_at });
  return terminalText([
    ...blocks.filter((block) => hasTables || !isFold(block)),
    folders.length > 0 && aside(`Folders read: ${folders.map(({ shown }) => shown).join(', ')}`),
    audit.totals.requests === 0 &&
      audit.since !== null &&
      aside('Add --since all to include older use.'),
    !hasTables && blocks.some(isFold) && aside(detailsOffer(audit)),
  ]);
}

async function auditCommand(paths: string[], flags: Flags, command: Command): Promise<void> {
  const { context, perform, finish } = invocationOf(command);
  const { erase, ...others } = flags;
  if (erase) {
    if (paths.length > 0 || Object.keys(others).length > 0)
      throw new InputError(
        '--erase deletes everything that audits have stored, and cannot be combined with paths or other options.',
      );
    context.store.sessionFiles.erase();
    return finish({ erased: true }, 'Erased everything that audits had stored.\n');
  }
  const query = { paths, span: parseSpan(flags, paths.length === 0, Date.now()) };
  if (flags.out !== undefined) await assertWritable(flags.out, 'The audit');
  const audited = await perform({ kind: 'audit', ...query });
  if (flags.out !== undefined) await writeExport(flags.out, context, query, audited);
  const folders = unique(audited.survey.folders.map(({ exported }) => exported));
  finish({ ...audited.audit, folders }, () => auditText(audited, flags.tables));
}

export function addAudit(program: Command): void {
  program
    .command('audit')
    .description(
      'show where your plan’s allowance went, and what would save the most; spends nothing',
    )
    .argument(
      '[path...]',
      'session files or folders (default: all of Claude Code’s on this machine)',
    )
    .option(
      '--since <when>',
      `start of the period, such as 24h, 30d, 2026-01-31 or all (default: ${AUDITED_DAYS}d, or all if you give a path)`,
    )
    .option('--until <when>', 'end of the period (exclusive), such as 1d or 2026-02-01')
    .option(
      '--tables',
      'also show the details: each day, session, project, model and client, and notes on the totals',
    )
    .option(
      '--out <file>',
      'also write the audit as Markdown, or as HTML if the file ends in .html; projects and sessions get aliases',
    )
    .option('--erase', 'erase the token counts that audits have stored')
    .action(auditCommand);
}
