// The commands that read stored runs.
import { Option, type Command } from 'commander';
import { writeText } from '#engine/base/files.ts';
import { deleteRun, finishedRun } from '#engine/history/history.ts';
import { diffsOfFindings, inspectRun, privateParts } from '#engine/history/inspect.ts';
import { keysOf, unique } from '#shared/base/collections.ts';
import { InputError } from '#shared/base/input.ts';
import {
  compareReports,
  comparisonDocument,
  comparisonToMarkdown,
} from '#shared/comparison/compare.ts';
import { code, list, paragraph, section, table, type Block } from '#shared/document/blocks.ts';
import { statusCell } from '#shared/document/table.ts';
import type { Internals } from '#shared/fronts/ipc.ts';
import { describeKind, describeReuse, describeVersions } from '#shared/report/describe.ts';
import { reportDocument } from '#shared/report/document.ts';
import { exportReport } from '#shared/report/export.ts';
import { FORMATS, formatOfFile, type Format } from '#shared/report/formats.ts';
import type { Report } from '#shared/report/schema.ts';
import { statusLabel } from '#shared/base/text.ts';
import { formatUtc } from '#shared/base/time.ts';
import type { ProtocolLog } from '#shared/trace/protocol-log.ts';
import { EXIT, invocationOf } from '../invocation.ts';
import { numberFrom } from '../options.ts';
import { terminalText } from '../terminal.ts';

const LISTED_RUNS = 50;
const RUN = 'a run’s id, or "last"';

function listRuns(words: string[], flags: { limit?: number }, command: Command): void {
  const { context, json, self, finish } = invocationOf(command);
  const limit = flags.limit ?? (json ? undefined : LISTED_RUNS);
  const runs = context.store.runs.list({ filter: words.join(' '), limit });
  const rows = runs.map((run) => [
    run.id,
    formatUtc(run.started_at),
    describeKind(run),
    run.client ?? '',
    statusCell(run.verdict, [statusLabel(run.verdict), ...(run.alerts ?? [])].join(', ')),
    run.model,
    describeVersions(run.runtime),
    describeReuse(run.reuse),
  ]);
  const head = ['Run', 'Started', 'Mode', 'Client', 'Verdict', 'Model', 'Versions', 'Reuse'];
  const empty =
    words.length > 0 ? paragraph('No run matches.') : code(`${self} run`, 'No runs yet. Try:');
  const note =
    runs.length === limit
      ? `These are the newest ${limit} runs. Use --limit to show more.`
      : undefined;
  finish(runs, () =>
    terminalText([runs.length > 0 ? table('Runs', { head, rows, firstFigure: 7, note }) : empty]),
  );
}

function logLines(log: ProtocolLog | null | undefined): string[] {
  if (!log) return [];
  return [
    ...(log.dropped > 0 ? [`${log.dropped} earlier messages were dropped`] : []),
    ...log.entries.map(({ ms, direction, title, body }) =>
      `${ms} ms ${direction} ${title} ${body}`.trim(),
    ),
    ...(log.stderr ? [`Standard error: ${log.stderr}`] : []),
  ];
}

function logSections(report: Report, internals: Internals[]): Block[] {
  return internals.map(({ name, log }, index) => {
    const usage = report.cases[index]?.usage;
    const snapshot = usage ? [`Usage at the end: ${JSON.stringify(usage)}`] : [];
    return section(`Protocol log of ${name}`, [list([...logLines(log), ...snapshot])]);
  });
}

function show(id: string, flags: { log?: boolean }, command: Command): void {
  const { context, json, finish } = invocationOf(command);
  const report = context.store.runs.report(id);
  // This reads the whole trace a second time, which the plain text has no need of.
  const internals = json || flags.log ? inspectRun(context, report.id) : [];
  const logs = internals.map(({ log }) => log);
  const diffs = internals.map(({ diff }) => diff);
  finish({ report, diffs, ...(flags.log && { logs }) }, () => {
    const { blocks } = reportDocument(report, {
      isWhole: true,
      ...privateParts(context, report),
    });
    return terminalText([...blocks, ...logSections(report, internals)]);
  });
}

async function exportRun(
  id: string,
  flags: { format?: Format; out?: string; withText?: boolean },
  command: Command,
): Promise<void> {
  const { context, json, finish } = invocationOf(command);
  const { out } = flags;
  const format = flags.format ?? formatOfFile(out) ?? (json ? 'json' : 'md');
  if (flags.withText && format !== 'md')
    throw new InputError('--with-text applies only to Markdown.');
  const report = context.store.runs.report(id);
  const ownText = flags.withText
    ? {
        command: context.store.runSpecs.commandLine(report.id) ?? undefined,
        diffs: diffsOfFindings(context, report),
      }
    : {};
  const text = exportReport(report, format, ownText);
  if (out !== undefined) await writeText(out, text, 'The export');
  finish(format === 'json' ? report : { format, text }, out === undefined ? text : '');
}

function deleteRuns(given: string[], _: unknown, command: Command): void {
  const { context, finish } = invocationOf(command);
  // All are found first, so that a typo deletes nothing.
  const ids = unique(given.map((id) => finishedRun(context, id).id));
  for (const id of ids) deleteRun(context, id);
  finish({ deleted: ids }, `Deleted ${ids.join(', ')}.\n`);
}

const COMPARISON_EXITS = {
  better: EXIT.passed,
  same: EXIT.passed,
  regressed: EXIT.failed,
  not_comparable: EXIT.inconclusive,
};

function compare(from: string, to: string, flags: { format?: 'md' }, command: Command): void {
  const { context, finish } = invocationOf(command);
  const reportOf = (id: string): Report => context.store.runs.report(id);
  const comparison = compareReports(reportOf(from), reportOf(to));
  const markdown = comparisonToMarkdown(comparison);
  finish(
    { ...comparison, markdown },
    () => (flags.format ? markdown : terminalText(comparisonDocument(comparison).blocks)),
    COMPARISON_EXITS[comparison.result],
  );
}

export function addHistory(program: Command): void {
  program
    .command('list')
    .description('list stored runs, newest first')
    .argument('[words...]', 'list only the runs that match all of these words')
    .option(
      '--limit <n>',
      `how many runs to list (default: ${LISTED_RUNS}, or all with --json)`,
      numberFrom(1, 1e9, true),
    )
    .action(listRuns);
  program
    .command('show')
    .description('show a run’s full report, with where its prompts differ')
    .argument('<run>', RUN)
    .option('--log', 'also show each case’s protocol log')
    .action(show);
  program
    .command('export')
    .description('write a run’s report, with no account identifiers')
    .argument('<run>', RUN)
    .addOption(
      new Option(
        '--format <format>',
        'the format (default: taken from the extension of --out, or else md)',
      ).choices(keysOf(FORMATS)),
    )
    .option('--out <file>', 'write to this file instead of standard output')
    .option(
      '--with-text',
      'include the command and the differing prompt lines in the Markdown, with identifiers removed',
    )
    .action(exportRun);
  program
    .command('compare')
    .description('compare a run with a baseline: better, the same or regressed')
    .argument('<baseline>', RUN)
    .argument('<run>', RUN)
    .addOption(
      new Option('--format <format>', 'print Markdown, for a pull request').choices(['md']),
    )
    .action(compare);
  program
    .command('delete')
    .description('delete runs, with the plan usage readings that they used')
    .argument('<run...>', RUN)
    .action(deleteRuns);
}
