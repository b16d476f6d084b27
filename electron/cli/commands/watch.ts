import { Option, type Command } from 'commander';
import { readReplies } from '#engine/files.ts';
import type { ClientCommand } from '#engine/sources/watch/client.ts';
import type { EditorSetup } from '#engine/sources/watch/relaying.ts';
import { watch } from '#engine/sources/watch/watch.ts';
import { shellWord } from '#shared/commands.ts';
import { DEFAULT_MAX_REQUESTS } from '#shared/defaults.ts';
import { planUsageLines } from '#shared/report/describe-readings.ts';
import { describeProgress } from '#shared/report/describe.ts';
import type { Report } from '#shared/report/schema.ts';
import { parseRuntimeEnv } from '#shared/run/runtime-env.ts';
import { isUrgent } from '#shared/spending/alerts.ts';
import { REHEARSAL_OFFER, TOOLS_REALLY_RUN, describeWatchSpend } from '#shared/spending/notices.ts';
import { DAY } from '#shared/time.ts';
import { askConsent, consentOf, withCreditsOptions, type CreditsFlags } from '../consent.ts';
import { EXIT, cancelOnSignals, invocationOf } from '../invocation.ts';
import {
  candidateOption,
  clientOptions,
  minReuseOption,
  modeOption,
  numberFrom,
  type ClientFlags,
} from '../options.ts';
import { missDiffs, nextSteps, reportText } from '../report-text.ts';
import { tell, tellOnce } from '../terminal.ts';

interface Flags extends CreditsFlags, ClientFlags {
  mode: 'rehearsal' | 'live';
  accountIdle?: boolean;
  minReuse: number;
  candidate: boolean;
  timeout?: number;
}

function instructions({ path, configFolder }: EditorSetup, hasClient: boolean): string {
  if (hasClient) return `Watching. The relay is first on PATH, and in ACP_QUALIFY_ADAPTER: ${path}`;
  return [
    'Give your editor this command as its agent, in place of claude-agent-acp:',
    `  ${shellWord(path)}`,
    configFolder &&
      `A client that writes transcripts can use CLAUDE_CONFIG_DIR=${shellWord(configFolder)}`,
    'Watching until you press Ctrl-C.',
  ]
    .filter(Boolean)
    .join('\n');
}

/** A client has the terminal to itself, so its requests are only told where there is none. */
function progressPrinter(hasClient: boolean): (report: Report) => void {
  const say = tellOnce();
  return (report) => {
    if (report.verdict !== 'running') return;
    report.warnings.filter(isUrgent).forEach(({ message }) => say(message));
    if (!hasClient && report.model_requests.length > 0) say(describeProgress(report));
  };
}

async function watchCommand(words: string[], flags: Flags, command: Command): Promise<void> {
  const { context, adapter, json, self, finish } = invocationOf(command);
  const {
    mode,
    candidate,
    accountIdle,
    runtimeEnv: runtime_env = [],
    maxRequests: max_requests,
  } = flags;
  const [program, ...args] = words;
  const hasClient = program !== undefined;
  // Before the question about credits, which would be asked in vain.
  parseRuntimeEnv(runtime_env);
  const replies = flags.replies === undefined ? undefined : await readReplies(flags.replies);
  if (replies?.some(({ tool }) => tool)) tell(TOOLS_REALLY_RUN);
  const consent =
    mode === 'live'
      ? await askConsent(flags, describeWatchSpend(max_requests ?? DEFAULT_MAX_REQUESTS))
      : consentOf(flags);

  const request = {
    mode,
    candidate,
    runtime_env,
    max_requests,
    min_reuse: flags.minReuse,
    timeout_seconds: flags.timeout,
    ...consent,
  };
  const output = json ? 'stderr' : 'stdout';
  const client: ClientCommand | undefined = hasClient
    ? { command: program, args, cwd: process.cwd(), output }
    : undefined;
  const report = await watch(
    context,
    { request, adapter, replies, client, accountIdle },
    {
      signal: cancelOnSignals(),
      onReady: (address) => tell(instructions(address, hasClient)),
      onWarning: tell,
      onProgress: progressPrinter(hasClient),
    },
  );

  const again = [
    ...(adapter ? ['--adapter', adapter] : []),
    ...(candidate ? ['--candidate'] : []),
    ...runtime_env.flatMap((one) => ['--runtime-env', one]),
    ...(hasClient ? ['--', ...words] : []),
  ];
  const offer =
    mode === 'live' &&
    report.verdict === 'failed' &&
    `${REHEARSAL_OFFER} Run: ${[self, 'watch', ...again.map(shellWord)].join(' ')}`;
  const text = (): string =>
    `\n${reportText(report, [
      ...missDiffs(context, report),
      { title: 'Plan usage', lines: mode === 'live' ? planUsageLines(report) : [] },
      nextSteps(report, self, [offer]),
    ])}`;
  finish(report, text, EXIT[report.verdict]);
}

export function addWatch(program: Command): void {
  const command = program
    .command('watch')
    .description('watch your own client, unmodified, and explain each cache miss')
    .usage('[options] [-- command [arg...]]')
    .argument(
      '[command...]',
      'the client; with none, it prints a command for your editor and waits',
    )
    .addOption(modeOption('only live spends anything', 'rehearsal', 'live'))
    .addOption(minReuseOption())
    .addOption(candidateOption())
    .addOption(
      new Option('--timeout <seconds>', 'end the client after this long').argParser(
        numberFrom(0.1, DAY / 1000),
      ),
    );
  for (const option of clientOptions()) command.addOption(option);
  command
    .optionsGroup('For a live watch:')
    .option('--account-idle', 'state that other use of the account is paused');
  withCreditsOptions(command)
    .addHelpText(
      'after',
      `
Examples:
  acp-qualify watch -- my-client ask "first question"
  acp-qualify watch -- sh scenario.sh
  acp-qualify watch --runtime-env CLAUDE_CODE_TOTAL_TOKENS_REMINDER=off -- sh scenario.sh
  acp-qualify watch --mode live --credits off --max-requests 4 -- sh scenario.sh`,
    )
    .action(watchCommand);
}
