import type { Command } from 'commander';
import { importFiles } from '#engine/sources/import/import.ts';
import { EXIT, cancelOnSignals, invocationOf } from '../invocation.ts';
import { minReuseOption } from '../options.ts';
import { nextSteps, reportText } from '../report-text.ts';

async function importCommand(
  paths: string[],
  { minReuse }: { minReuse: number },
  command: Command,
): Promise<void> {
  const { context, self, finish } = invocationOf(command);
  const report = await importFiles(context, { paths, minReuse }, cancelOnSignals());
  finish(report, () => reportText(report, [nextSteps(report, self)]), EXIT[report.verdict]);
}

export function addImport(program: Command): void {
  program
    .command('import')
    .description('judge past conversations, request by request; spends nothing')
    .argument('<file...>', 'Claude Code session files, JP logs or logs of JSON-RPC lines')
    .addOption(minReuseOption())
    .addHelpText(
      'after',
      `
Examples:
  acp-qualify import ~/.claude/projects/my-project/*.jsonl
  acpx --format json "a question" > log.jsonl && acp-qualify import log.jsonl`,
    )
    .action(importCommand);
}
