import { Option, type Command } from 'commander';
import { assertWritable, writeText } from '#engine/base/files.ts';
import { refuseRehearsalOptions } from '#engine/sources/watch/watch.ts';
import { shellWord } from '#shared/base/commands.ts';
import { DEFAULT_MAX_REQUESTS } from '#shared/base/defaults.ts';
import { code, type OptionalBlock } from '#shared/document/blocks.ts';
import type { EditorSetup, JobProgress } from '#shared/fronts/jobs.ts';
import { describeProgress } from '#shared/report/describe.ts';
import { exportReport } from '#shared/report/export.ts';
import { formatOfFile } from '#shared/report/formats.ts';
import type { Report } from '#shared/report/schema.ts';
import { REHEARSAL_OFFER, describeWatchSpend } from '#shared/spending/notices.ts';
import { DAY } from '#shared/base/time.ts';
import { askAfter, askBefore } from '../ask-readings.ts';
import {
  askConsent,
  consentOf,
  wasAsked,
  withCreditsOptions,
  type CreditsFlags,
} from '../consent.ts';
import { EXIT, invocationOf, type Invocation } from '../invocation.ts';
import {
  candidateOption,
  clientOptions,
  minReuseOption,
  modeOption,
  numberFrom,
  repeated,
} from '../options.ts';
import { resultText } from '../report-text.ts';
import { repeatedWords, watchScenario, type ScenarioFlags } from '../scenario.ts';
import { tell, tellOnce } from '../terminal.ts';

type Flags = CreditsFlags & ScenarioFlags & { out?: string[] };

function instructions({ path, configFolder }: EditorSetup): string {
  return [
    'Set this path as the agent in your editor. It never changes, and the "relay" command prints the setting for each editor:',
    `  ${shellWord(path)}`,
    configFolder &&
      `If your client writes session files, give it CLAUDE_CONFIG_DIR=${shellWord(configFolder)}`,
    'Watching until you press Ctrl-C.',
  ]
    .filter(Boolean)
    .join('\n');
}

/** A client has the terminal to itself, so its requests are only told if they cost something. */
function progressPrinter(hasClient: boolean): (progress: JobProgress) => void {
  const say = tellOnce();
  return ({ relay, report }) => {
    if (relay) tell(instructions(relay));
    if (
      report?.verdict === 'running' &&
      report.requests.begun > 0 &&
      (report.spending ? report.spending.sent > 0 : !hasClient)
    )
      say(describeProgress(report));
  };
}

/** What to try after a watch has failed. */
function offerFor({ self, adapter }: Invocation, words: string[], flags: Flags): OptionalBlock {
  const same = repeatedWords(words, flags, adapter);
  if (words.length > 0) return code(`${self} mend ${same}`, 'Find a tested fix, for free:');
  return flags.mode === 'live' && code(`${self} watch ${same}`, REHEARSAL_OFFER);
}

async function writeReports(paths: string[], report: Report): Promise<void> {
  for (const path of paths)
    await writeText(path, exportReport(report, formatOfFile(path) ?? 'md'), 'The report');
}

async function watchCommand(words: string[], flags: Flags, command: Command): Promise<void> {
  const invocation = invocationOf(command);
  const { adapter, json, perform, finish } = invocation;
  const { mode, maxRequests = DEFAULT_MAX_REQUESTS } = flags;
  const hasClient = words.length > 0;
  const scenario = await watchScenario(words, flags, json ? 'stderr' : 'stdout');
  refuseRehearsalOptions(scenario);
  const { out = [] } = flags;
  for (const path of out) await assertWritable(path, 'The report');
  const consent =
    mode === 'live' ? await askConsent(flags, describeWatchSpend(maxRequests)) : consentOf(flags);
  const asksAfter = wasAsked(flags, consent) && (await askBefore(invocation));

  const watched = await perform(
    { ...scenario, request: { ...scenario.request, ...consent }, adapter },
    progressPrinter(hasClient),
  );
  // The watch has been paid for, so its files must not wait for an answer that may never come.
  await writeReports(out, watched);
  const report = asksAfter ? await askAfter(invocation, watched) : watched;
  if (report !== watched) await writeReports(out, report);

  const offer = report.verdict === 'failed' && offerFor(invocation, words, flags);
  finish(report, () => `\n${resultText(invocation, report, offer)}`, EXIT[report.verdict]);
}

export function addWatch(program: Command): void {
  const command = program
    .command('watch')
    .description('watch your own client, unmodified, and explain each cache miss')
    .usage('[options] [-- command [arg...]]')
    .argument('[command...]', 'your client’s command; leave it out to watch an editor')
    .addOption(modeOption('only live uses your plan', 'rehearsal', 'live'))
    .option(
      '--out <file>',
      'also write the report, in the format that the file’s extension names; can be repeated',
      repeated,
    )
    .addOption(minReuseOption())
    .addOption(candidateOption())
    .addOption(
      new Option('--timeout <seconds>', 'stop the client after this long').argParser(
        numberFrom(0.1, DAY / 1000),
      ),
    );
  for (const option of clientOptions()) command.addOption(option);
  command
    .optionsGroup('For a live watch:')
    .option('--account-idle', 'state that you have paused other use of your account');
  withCreditsOptions(command)
    .addHelpText(
      'after',
      `
Examples:
  acp-qualify watch -- my-client ask "first question"
  acp-qualify watch --stress -- sh scenario.sh
  acp-qualify watch --runtime-env CLAUDE_CODE_TOTAL_TOKENS_REMINDER=off -- sh scenario.sh
  acp-qualify watch --mode live --credits off --max-requests 4 -- sh scenario.sh`,
    )
    .action(watchCommand);
}
