import { resolve } from 'node:path';
import type { Command } from 'commander';
import { assertWritable, writeText } from '#engine/base/files.ts';
import { defaultsFor, liveRefusalOf, threadToSend } from '#engine/sources/procedure/input.ts';
import { readRecording, type Recording } from '#engine/sources/replay/recording.ts';
import { InputError, messageOf } from '#shared/base/input.ts';
import { paragraph, type OptionalBlock } from '#shared/document/blocks.ts';
import type { JobProgress } from '#shared/fronts/jobs.ts';
import { caseName } from '#shared/procedure/cases.ts';
import { procedureOf } from '#shared/procedure/options.ts';
import { describeSpend } from '#shared/procedure/spend.ts';
import type { Report } from '#shared/report/schema.ts';
import { REHEARSAL_OFFER } from '#shared/spending/notices.ts';
import { statusLabel, toJson } from '#shared/base/text.ts';
import { threadWarnings } from '#shared/thread/notices.ts';
import { outlineOf } from '#shared/thread/thread.ts';
import { askAfter, askBefore } from '../ask-readings.ts';
import {
  askConsent,
  consentOf,
  wasAsked,
  withCreditsOptions,
  type CreditsFlags,
} from '../consent.ts';
import { EXIT, invocationOf } from '../invocation.ts';
import {
  candidateOption,
  minReuseOption,
  modeOption,
  procedureOptions,
  timeoutOption,
} from '../options.ts';
import { resultText } from '../report-text.ts';
import { procedureScenario, type ScenarioFlags } from '../scenario.ts';
import { tell, tellOnce } from '../terminal.ts';

interface Flags extends CreditsFlags, ScenarioFlags {
  recording?: string;
  record?: string;
}

function casePrinter(): (progress: JobProgress) => void {
  const say = tellOnce();
  return ({ report }) => {
    const cases = report?.verdict === 'running' ? report.cases : [];
    for (const [index, { status }] of cases.entries())
      if (status !== 'not_run')
        say(
          `[${index + 1}/${cases.length}] ${caseName(cases, index)}: ${statusLabel(status).toLowerCase()}`,
        );
  };
}

function offerFor({ mode, verdict }: Report): OptionalBlock {
  const isWorthRehearsing = mode === 'live' && verdict === 'failed';
  return (
    isWorthRehearsing && paragraph(`Run the same command with --mode rehearsal. ${REHEARSAL_OFFER}`)
  );
}

function refuseConflicts({ mode, record, recording, thread }: Flags): void {
  if (record && thread && resolve(record) === resolve(thread)) {
    throw new InputError(
      '--record would overwrite the thread file. Choose another name for the recording.',
    );
  }
  if (record !== undefined && mode === 'replay') {
    throw new InputError('--record needs --mode rehearsal or --mode live.');
  }
  if (recording !== undefined && mode !== 'replay') {
    throw new InputError('--recording is for --mode replay. To write a recording, use --record.');
  }
}

/** Returns why it could not be written, if so. */
async function saveRecording(path: string, recording?: Recording | null): Promise<string | null> {
  try {
    if (recording) await writeText(path, toJson(recording), 'The recording');
    else tell('No recording was written, because no case started.');
    return null;
  } catch (error) {
    return messageOf(error);
  }
}

async function runCommand(flags: Flags, command: Command): Promise<void> {
  const invocation = invocationOf(command);
  const { adapter, perform, finish } = invocation;
  const { mode, record } = flags;
  refuseConflicts(flags);
  if (record !== undefined) await assertWritable(record, 'The recording');
  const scenario = await procedureScenario(flags);
  const recording =
    flags.recording === undefined ? undefined : await readRecording(flags.recording);

  const sent = threadToSend(scenario.thread, flags.expect);
  const [outline, planned] = [outlineOf(sent), procedureOf(scenario.request, defaultsFor(sent))];
  // The run itself then reports the refusal, with the exit code of any blocked run.
  const isRefused = mode === 'live' && liveRefusalOf(sent) !== null;
  if (!isRefused) threadWarnings(outline, planned.model).forEach(({ message }) => tell(message));
  const consent =
    mode === 'live' && !isRefused
      ? await askConsent(flags, describeSpend(planned, outline))
      : consentOf(flags);
  const asksAfter = wasAsked(flags, consent) && (await askBefore(invocation));

  const outcome = await perform(
    { ...scenario, request: { ...scenario.request, ...consent }, adapter, recording },
    casePrinter(),
  );
  // The run has been paid for, so its recording must not wait for an answer that may never come.
  const problem = record === undefined ? null : await saveRecording(record, outcome.recording);
  const report = asksAfter ? await askAfter(invocation, outcome.report) : outcome.report;
  finish(report, () => resultText(invocation, report, offerFor(report)), EXIT[report.verdict]);
  if (problem === null) return;
  // The report is already printed, and standard output holds one value only.
  tell(`error: ${problem}`);
  process.exitCode = EXIT.badInput;
}

export function addRun(program: Command): void {
  const command = program
    .command('run')
    .description('check that an adapter writes, reuses and disables the cache')
    .addOption(modeOption('only live uses your plan', 'replay', 'rehearsal', 'live'));
  for (const option of procedureOptions()) command.addOption(option);
  withCreditsOptions(command)
    .option('--account-idle', 'state that you have paused other use of your account')
    .addOption(timeoutOption())
    .addOption(minReuseOption())
    .option('--recording <file>', 'the recording to replay (default: the built-in one)')
    .option('--record <file>', 'write a recording of this run')
    .addOption(candidateOption())
    .addHelpText(
      'after',
      `
Examples:
  acp-qualify run --mode rehearsal --grow 2
  acp-qualify run --mode rehearsal --thread request.json --expect L-3177
  acp-qualify run --mode live --credits off --account-idle --repeat 3
  acp-qualify run --mode rehearsal --candidate --adapter ./next/claude-agent-acp`,
    )
    .action(runCommand);
}
