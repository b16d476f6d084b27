// The commands that run trials: mend, sweep and bisect.
import type { Command, Option } from 'commander';
import { assertWritable, writeText } from '#engine/base/files.ts';
import { searchResult } from '#engine/history/search-result.ts';
import type { SearchInput } from '#engine/jobs/search.ts';
import type { Scenario } from '#engine/jobs/spec.ts';
import { InputError } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { dropControls } from '#shared/document/escape.ts';
import type { JobProgress } from '#shared/fronts/jobs.ts';
import { code, paragraph, type Block, type OptionalBlock } from '#shared/document/blocks.ts';
import { renderMarkdown } from '#shared/document/markdown.ts';
import { Stop } from '#shared/messages/fault.ts';
import { DOWNLOAD } from '#shared/releases/release.ts';
import { trialName } from '#shared/trials/describe.ts';
import { searchDocument } from '#shared/trials/document.ts';
import { followUpOf, type FollowUp } from '#shared/trials/fixes.ts';
import { statusOf, type SearchResult } from '#shared/trials/search.ts';
import { isJudged } from '#shared/trials/trial.ts';
import { EXIT, invocationOf, type Invocation } from '../invocation.ts';
import { clientOptions, procedureOptions, rehearsalOptions } from '../options.ts';
import {
  procedureScenario,
  repeatedWords,
  watchScenario,
  type ScenarioFlags,
} from '../scenario.ts';
import { mendJson, releasesJson } from '../search-json.ts';
import { tell, terminalText } from '../terminal.ts';

interface Flags extends ScenarioFlags {
  out?: string;
  resume?: boolean;
  withText?: boolean;
}

const SHOWN_OUTPUT_LINES = 20;

/** The client's output is held back, unless it may be all that explains a trial. */
function trialPrinter(): (progress: JobProgress) => void {
  const told = new Set<string>();
  let held = '';
  return ({ output = '', search }) => {
    held = (held + output).slice(-LIMITS.clientOutputCharacters);
    for (const trial of search?.trials ?? []) {
      const line = `${trialName(trial)}: ${trial.verdict}`;
      if (told.has(line)) continue;
      told.add(line);
      tell(line);
      const last = dropControls(held).trimEnd().split('\n').slice(-SHOWN_OUTPUT_LINES).join('\n');
      if (last && !isJudged(trial)) tell(`The client’s output ended with:\n${last}`);
      held = '';
    }
  };
}

/** Runs the search, and writes its Markdown where --out says. */
async function performSearch(
  { context, perform }: Invocation,
  input: SearchInput,
  { out, resume, withText }: Flags,
): Promise<{ result: SearchResult; markdown: string }> {
  if (out !== undefined) await assertWritable(out, 'The result');
  const search = await perform(
    { kind: 'search', ...input, resume: resume ? 'latest' : undefined },
    trialPrinter(),
  );
  const result = searchResult(context, search);
  const markdown = renderMarkdown(searchDocument(result, withText ? 'export_with_text' : 'export'));
  if (out !== undefined) await writeText(out, markdown, 'The result');
  return { result, markdown };
}

function resultText(result: SearchResult, last: OptionalBlock): string {
  const isStopped = statusOf(result.search) === 'cancelled';
  return `\n${terminalText([
    ...searchDocument(result, 'terminal').blocks,
    isStopped && paragraph('Run the same command with --resume to continue from here.'),
    last,
  ])}`;
}

function offer(
  next: FollowUp,
  { self, adapter }: Invocation,
  words: string[],
  flags: Flags,
): Block {
  if (next.kind === 'bisect') {
    const command = `${self} bisect ${next.releases.join(' ')} ${repeatedWords(words, flags)}`;
    return code(command, 'Find the first release that fixes it:');
  }
  const releases = next.releases.map((release) => `--release ${release}`).join(' ');
  const command = `${self} mend ${releases} ${repeatedWords(words, flags, adapter)}`;
  return code(command, 'Download and try a newer release:');
}

async function mendCommand(words: string[], flags: Flags, command: Command): Promise<void> {
  const invocation = invocationOf(command);
  const { adapter, release: releases = [] } = invocation;
  const scenario = { ...(await watchScenario(words, flags, 'progress')), adapter };
  const input = { search: 'mend', releases, scenario } as const;
  const { result, markdown } = await performSearch(invocation, input, flags);
  const [baseline] = result.search.trials;
  if (!baseline) throw new Stop('cancelled');
  const next = followUpOf(result.search);
  invocation.finish(
    { ...mendJson(result, baseline), markdown },
    () => resultText(result, next && offer(next, invocation, words, flags)),
    EXIT[statusOf(result.search)],
  );
}

function scenarioOf(words: string[], flags: Flags, command: Command): Promise<Scenario> {
  const isWatch = words.length > 0;
  const stray = (isWatch ? procedureOptions() : clientOptions()).find(
    (option) => command.getOptionValue(option.attributeName()) !== undefined,
  );
  const itsUse = isWatch ? 'the built-in cases, not for a watched command' : 'a command after --';
  if (stray) throw new InputError(`${stray.long} is only for ${itsUse}.`);
  return isWatch ? watchScenario(words, flags, 'progress') : procedureScenario(flags);
}

async function releasesCommand(operands: string[], flags: Flags, command: Command): Promise<void> {
  const invocation = invocationOf(command);
  const search = command.name() === 'sweep' ? 'sweep' : 'bisect';
  if (invocation.adapter) throw new InputError(`--adapter does not apply to ${search}.`);
  // Commander joins what follows "--" to the operands before it.
  const separator = process.argv.indexOf('--');
  const words = separator < 0 ? [] : process.argv.slice(separator + 1);
  const releases = operands.slice(0, operands.length - words.length);
  const scenario = await scenarioOf(words, flags, command);
  const { result, markdown } = await performSearch(
    invocation,
    { search, releases, scenario },
    flags,
  );
  const hasPair = result.search.conclusion?.code === 'narrowed';
  invocation.finish(
    releasesJson(result),
    () =>
      resultText(result, hasPair && code(markdown.trimEnd(), 'Export the run for a bug report:')),
    EXIT[statusOf(result.search)],
  );
}

function withSearchOptions(command: Command, scenarioOptions: Option[]): Command {
  command
    .option('--resume', 'continue the stopped search that had the same command')
    .option('--out <file>', 'also write the result as Markdown');
  for (const option of [...rehearsalOptions(), ...scenarioOptions]) command.addOption(option);
  return command;
}

export function addMend(program: Command): void {
  withSearchOptions(program.command('mend'), clientOptions())
    .description(
      'find a fix for your client’s cache misses, and test it in rehearsals; spends nothing',
    )
    .usage('[--release <version>]... [options] -- command [arg...]')
    .argument(
      '<command...>',
      'the command that runs your client; it runs several times, and must do the same each time',
    )
    .option(
      '--with-text',
      'include the command and the differing prompt lines in the Markdown, with identifiers removed',
    )
    .addHelpText(
      'after',
      `\nThis also tries the newer adapter releases that are installed, and each --release. ${DOWNLOAD}`,
    )
    .action(mendCommand);
}

export function addSweepAndBisect(program: Command): void {
  const commands = [
    ['sweep', '<version...>', 'rehearse the same scenario on each of these adapter releases'],
    ['bisect', '<good> <bad>', 'find the first adapter release on which a scenario fails'],
  ] as const;
  for (const [name, operands, description] of commands) {
    withSearchOptions(program.command(name), [...procedureOptions(), ...clientOptions()])
      .description(description)
      .usage(`${operands} [options] [-- command [arg...]]`)
      .argument('<version...>')
      .addHelpText('after', `\n${DOWNLOAD}`)
      .action(releasesCommand);
  }
}
