import type { Command } from 'commander';
import { assertWritable, writeText } from '#engine/base/files.ts';
import {
  bisectOffer,
  fixesOf,
  indented,
  mendHeadline,
  mendOutcome,
  mendSections,
  mendStatus,
  mendToMarkdown,
  releaseOffer,
  trialTable,
} from '#shared/trials/describe-mend.ts';
import type { Mend } from '#shared/trials/mend.ts';
import { DOWNLOAD } from '#shared/releases/release.ts';
import { evidenceOf } from '#shared/run/modes.ts';
import { EXIT, invocationOf, type Invocation } from '../invocation.ts';
import { clientOptions, rehearsalOptions } from '../options.ts';
import { missDiffs } from '../report-text.ts';
import { repeatedWords, watchScenario, type ScenarioFlags } from '../scenario.ts';
import { paragraphs, styled, styledStatus, textSection, textTable } from '../terminal.ts';

interface Flags extends ScenarioFlags {
  out?: string;
}

function offers(
  { self, adapter }: Invocation,
  mend: Mend,
  words: string[],
  flags: Flags,
): string[] {
  const ends = bisectOffer(mend);
  if (ends)
    return [
      `Find the first release that mends it: ${self} bisect ${ends.join(' ')} ${repeatedWords(words, flags)}`,
    ];
  const releases = releaseOffer(mend)?.map((one) => `--release ${one}`);
  return releases
    ? [
        `Download and try newer releases: ${self} mend ${releases.join(' ')} ${repeatedWords(words, flags, adapter)}`,
      ]
    : [];
}

function mendText({ context }: Invocation, mend: Mend, next: string[]): string {
  const isUnmended = mendStatus(mend) === 'failed';
  return paragraphs(
    `${styled('bold', styledStatus(mendStatus(mend), mendHeadline(mend)))}  ${mendOutcome(mend)}\n${evidenceOf('rehearsal')}`,
    textTable(trialTable(mend)),
    ...fixesOf(mend).flatMap(({ title, instructions }) => [
      styled('bold', title),
      ...instructions.map((one) => indented(one)),
    ]),
    ...[
      ...mendSections(mend),
      ...(isUnmended ? missDiffs(context, context.store.runs.report(mend.baseline)) : []),
      { title: 'Next', lines: next },
    ].map(textSection),
  );
}

async function mendCommand(words: string[], flags: Flags, command: Command): Promise<void> {
  const invocation = invocationOf(command);
  const { adapter, release: releases = [] } = invocation;
  const scenario = { ...(await watchScenario(words, flags, 'stderr')), adapter };
  if (flags.out !== undefined) await assertWritable(flags.out, 'The result');
  const mend = await invocation.perform({ kind: 'mend', scenario, releases });
  const markdown = mendToMarkdown(mend);
  if (flags.out !== undefined) await writeText(flags.out, markdown, 'The result');
  invocation.finish(
    { ...mend, markdown },
    () => `\n${mendText(invocation, mend, offers(invocation, mend, words, flags))}`,
    EXIT[mendStatus(mend)],
  );
}

export function addMend(program: Command): void {
  const command = program
    .command('mend')
    .description('find the smallest change with which your client hits the cache, by rehearsals')
    .usage('[--release <version>]... [options] -- command [arg...]')
    .argument('<command...>', 'the client; it runs several times, and has to do the same each time')
    .option('--out <file>', 'also write the result as Markdown, for a pull request')
    .addHelpText(
      'after',
      `\nIt tries the installed releases that are newer, and each --release. ${DOWNLOAD}`,
    )
    .action(mendCommand);
  for (const option of [...rehearsalOptions(), ...clientOptions()]) command.addOption(option);
}
