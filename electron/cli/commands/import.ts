import type { Command } from 'commander';
import { EXIT, invocationOf } from '../invocation.ts';
import { minReuseOption } from '../options.ts';
import { resultText } from '../report-text.ts';

async function importCommand(
  paths: string[],
  { minReuse }: { minReuse: number },
  command: Command,
): Promise<void> {
  const invocation = invocationOf(command);
  const report = await invocation.perform({ kind: 'import', paths, minReuse });
  invocation.finish(report, () => resultText(invocation, report), EXIT[report.verdict]);
}

export function addImport(program: Command): void {
  program
    .command('import')
    .description('check past conversations for cache misses, request by request; spends nothing')
    .argument('<path...>', 'Claude Code session files or stream-json, ACP logs, or folders of them')
    .addOption(minReuseOption())
    .addHelpText(
      'after',
      `
Examples:
  acp-qualify import ~/.claude/projects/my-project
  acpx --format json "a question" > log.jsonl && acp-qualify import log.jsonl`,
    )
    .action(importCommand);
}
