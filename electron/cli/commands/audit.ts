import type { Command } from 'commander';
import { assertWritable, writeText } from '#engine/base/files.ts';
import { ALL_TIME } from '#shared/audit/audit.ts';
import { AUDITED_DAYS, parseSince } from '#shared/audit/since.ts';
import { InputError } from '#shared/base/input.ts';
import { renderHtml } from '#shared/document/html.ts';
import { auditDocument, auditToMarkdown } from '#shared/report/audit-document.ts';
import { invocationOf } from '../invocation.ts';
import { terminalText } from '../terminal.ts';

interface Flags {
  since?: string;
  out?: string;
  erase?: boolean;
}

async function auditCommand(
  paths: string[],
  { since, out, erase }: Flags,
  command: Command,
): Promise<void> {
  const { context, perform, finish } = invocationOf(command);
  if (erase) {
    if (paths.length > 0 || (since ?? out) !== undefined)
      throw new InputError('--erase erases all that audits have kept, and takes nothing else.');
    context.store.sessionFiles.erase();
    return finish({ erased: true }, 'Erased all that audits had kept.\n');
  }
  const from = parseSince(since ?? (paths.length > 0 ? 'all' : `${AUDITED_DAYS}d`), Date.now());
  if (out !== undefined) await assertWritable(out, 'The audit');
  const { audit, projectNames } = await perform({
    kind: 'audit',
    paths,
    span: { ...ALL_TIME, from },
  });
  if (out !== undefined) {
    const text = /\.html?$/i.test(out) ? renderHtml(auditDocument(audit)) : auditToMarkdown(audit);
    await writeText(out, text, 'The audit');
  }
  finish(audit, () => terminalText(auditDocument(audit, { projectNames }).blocks));
}

export function addAudit(program: Command): void {
  program
    .command('audit')
    .description('show where the tokens went, from Claude Code’s session files; spends nothing')
    .argument('[path...]', 'session files or folders (default: Claude Code’s own projects folder)')
    .option(
      '--since <when>',
      `such as 24h, 30d, 2026-01-31 or all (default: ${AUDITED_DAYS}d; all for a path)`,
    )
    .option(
      '--out <file>',
      'also write it as Markdown or .html, with aliases for projects and sessions',
    )
    .option('--erase', 'erase the counters that audits have kept')
    .action(auditCommand);
}
