import type { Command } from 'commander';
import { assertWritable, writeText } from '#engine/base/files.ts';
import type { Scenario } from '#engine/jobs/scenario.ts';
import type { SurveyInput } from '#engine/jobs/survey-runner.ts';
import { InputError } from '#shared/base/input.ts';
import { DOWNLOAD } from '#shared/releases/release.ts';
import {
  isAnyJudged,
  surveySections,
  surveyTable,
  surveyToMarkdown,
  type Survey,
} from '#shared/trials/survey.ts';
import { TEXT_LEGEND } from '#shared/report/requests.ts';
import { evidenceOf } from '#shared/run/modes.ts';
import { EXIT, invocationOf, type Invocation } from '../invocation.ts';
import { clientOptions, procedureOptions, rehearsalOptions } from '../options.ts';
import { missDiffs } from '../report-text.ts';
import { procedureScenario, watchScenario, type ScenarioFlags } from '../scenario.ts';
import { paragraphs, tellOnce, textSection, textTable } from '../terminal.ts';

interface Flags extends ScenarioFlags {
  out?: string;
  resume?: boolean;
}

function scenarioOf(words: string[], flags: Flags, command: Command): Promise<Scenario> {
  const [program] = words;
  const stray = (program === undefined ? clientOptions() : procedureOptions()).find(
    (option) => command.getOptionValue(option.attributeName()) !== undefined,
  );
  if (stray)
    throw new InputError(
      `${stray.long} is for ${program === undefined ? 'a command after --' : 'the cases, not a watched command'}.`,
    );
  return program === undefined ? procedureScenario(flags) : watchScenario(words, flags, 'stderr');
}

function surveyText({ context }: Invocation, survey: Survey): string {
  const bad = survey.steps.find(({ version }) => version === survey.first_bad)?.run;
  return paragraphs(
    evidenceOf('rehearsal'),
    `${textTable(surveyTable(survey))}\n${TEXT_LEGEND}`,
    survey.cancelled
      ? 'Stopped. The same command with --resume goes on from here.'
      : survey.conclusion,
    ...[
      ...surveySections(survey),
      ...(bad ? missDiffs(context, context.store.runs.report(bad)) : []),
    ].map(textSection),
    bad && `For a bug report:\n\n${surveyToMarkdown(survey).trimEnd()}`,
  );
}

function addSurvey(command: Command, search: SurveyInput['search']): void {
  command
    .argument('<version...>')

    .option('--resume', 'take up the runs of the same command, which was stopped')
    .option('--out <file>', 'also write the result as Markdown')
    .addHelpText('after', `\n${DOWNLOAD}`);
  for (const option of [...rehearsalOptions(), ...procedureOptions(), ...clientOptions()])
    command.addOption(option);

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
    const survey = await invocation.perform(
      { kind: 'survey', search, versions, scenario, resume: flags.resume },
      (progress) =>
        progress.survey?.steps.forEach(({ version, verdict }) => say(`${version}: ${verdict}`)),
    );
    if (flags.out !== undefined) await writeText(flags.out, surveyToMarkdown(survey), 'The result');
    const exitCode = survey.cancelled
      ? EXIT.cancelled
      : survey.found === false || !isAnyJudged(survey)
        ? EXIT.inconclusive
        : EXIT.passed;
    invocation.finish(survey, () => surveyText(invocation, survey), exitCode);
  });
}

export function addSurveys(program: Command): void {
  const tail = '[options] [-- command [arg...]]';
  addSurvey(
    program
      .command('sweep')
      .description('rehearse one scenario on each of these releases')
      .usage(`<version...> ${tail}`),
    'sweep',
  );
  addSurvey(
    program
      .command('bisect')
      .description('find the first release on which a scenario fails')
      .usage(`<good> <bad> ${tail}`),
    'bisect',
  );
}
