import type { Command } from 'commander';
import { assertWritable, readReplies, readThread, writeText } from '#engine/files.ts';
import type { Scenario } from '#engine/releases/survey-runner.ts';
import { bisect, sweep } from '#engine/releases/surveys.ts';
import { threadToSend } from '#engine/sources/procedure/input.ts';
import { InputError } from '#shared/input.ts';
import { DOWNLOAD } from '#shared/releases/release.ts';
import {
  surveySections,
  surveyTable,
  surveyToMarkdown,
  type Survey,
} from '#shared/releases/survey.ts';
import { TEXT_LEGEND } from '#shared/report/requests.ts';
import { evidenceOf } from '#shared/run/modes.ts';
import { parseRuntimeEnv } from '#shared/run/runtime-env.ts';
import { TOOLS_REALLY_RUN } from '#shared/spending/notices.ts';
import { EXIT, cancelOnSignals, invocationOf, type Invocation } from '../invocation.ts';
import {
  candidateOption,
  clientOptions,
  minReuseOption,
  modeOption,
  procedureIn,
  procedureOptions,
  timeoutOption,
  type ClientFlags,
  type ProcedureFlags,
} from '../options.ts';
import { missDiffs } from '../report-text.ts';
import { paragraphs, tell, tellOnce, textSection, textTable } from '../terminal.ts';

interface Flags extends ProcedureFlags, ClientFlags {
  minReuse: number;
  timeout?: number;
  out?: string;
}

async function scenarioOf(words: string[], flags: Flags, command: Command): Promise<Scenario> {
  const [program, ...args] = words;
  const stray = (program === undefined ? clientOptions() : procedureOptions()).find(
    (option) => command.getOptionValue(option.attributeName()) !== undefined,
  );
  if (stray)
    throw new InputError(
      `${stray.long} is for ${program === undefined ? 'a command after --' : 'the cases, not a watched command'}.`,
    );
  const common = {
    mode: 'rehearsal',
    min_reuse: flags.minReuse,
    timeout_seconds: flags.timeout,
  } as const;
  if (program === undefined) {
    const thread = flags.thread === undefined ? undefined : await readThread(flags.thread);
    const request = { ...common, ...procedureIn(flags), expect: flags.expect };
    threadToSend(thread, flags.expect);
    return { kind: 'procedure', thread, request };
  }
  const { runtimeEnv: runtime_env = [], maxRequests: max_requests } = flags;
  // Before anything is installed in vain.
  parseRuntimeEnv(runtime_env);
  const replies = flags.replies === undefined ? undefined : await readReplies(flags.replies);
  if (replies?.some(({ tool }) => tool)) tell(TOOLS_REALLY_RUN);
  const client = { command: program, args, cwd: process.cwd(), output: 'stderr' } as const;
  return { kind: 'watch', client, replies, request: { ...common, runtime_env, max_requests } };
}

function surveyText({ context }: Invocation, survey: Survey): string {
  const bad = survey.steps.find(({ version }) => version === survey.first_bad)?.run;
  return paragraphs(
    evidenceOf('rehearsal'),
    `${textTable(surveyTable(survey))}\n${TEXT_LEGEND}`,
    survey.cancelled ? 'Stopped. The same command goes on from here.' : survey.conclusion,
    ...[
      ...surveySections(survey),
      ...(bad ? missDiffs(context, context.store.runs.report(bad)) : []),
    ].map(textSection),
    bad && `For a bug report:\n\n${surveyToMarkdown(survey).trimEnd()}`,
  );
}

function addSurvey(command: Command, search: typeof sweep): void {
  command
    .argument('<version...>')
    .addOption(modeOption('it never spends', 'rehearsal').hideHelp())
    .addOption(candidateOption().hideHelp())
    .addOption(minReuseOption())
    .addOption(timeoutOption().default(undefined))
    .option('--out <file>', 'also write the result as Markdown')
    .addHelpText('after', `\n${DOWNLOAD}`);
  for (const option of [...procedureOptions(), ...clientOptions()]) command.addOption(option);

  command.action(async (operands: string[], flags: Flags) => {
    const invocation = invocationOf(command);
    if (invocation.adapter) throw new InputError(`--adapter does not apply to ${command.name()}.`);
    // Commander joins what follows "--" to the operands before it.
    const words = process.argv.includes('--')
      ? process.argv.slice(process.argv.indexOf('--') + 1)
      : [];
    const versions = operands.slice(0, operands.length - words.length);
    const scenario = await scenarioOf(words, flags, command);
    if (flags.out !== undefined) await assertWritable(flags.out, 'The result');
    const say = tellOnce();
    const onProgress = ({ steps, activity }: Survey): void =>
      [...steps.map(({ version, verdict }) => `${version}: ${verdict}`), activity ?? ''].forEach(
        say,
      );
    const survey = await search(invocation.context, versions, scenario, {
      signal: cancelOnSignals(),
      onProgress,
      onWarning: tell,
    });
    if (flags.out !== undefined) await writeText(flags.out, surveyToMarkdown(survey), 'The result');
    const exitCode = survey.cancelled
      ? EXIT.cancelled
      : survey.found === false
        ? EXIT.inconclusive
        : EXIT.passed;
    const { activity: _, ...result } = survey;
    invocation.finish(result, () => surveyText(invocation, survey), exitCode);
  });
}

export function addSurveys(program: Command): void {
  const tail = '[options] [-- command [arg...]]';
  addSurvey(
    program
      .command('sweep')
      .description('rehearse one scenario on each of these releases')
      .usage(`<version...> ${tail}`),
    sweep,
  );
  addSurvey(
    program
      .command('bisect')
      .description('find the first release on which a scenario fails')
      .usage(`<good> <bad> ${tail}`),
    bisect,
  );
}
