import { InvalidArgumentError, Option, type Command } from 'commander';
import { z } from 'zod';
import { readText } from '#engine/base/files.ts';
import { clockFor, correctedBy, saveReading } from '#engine/history/history.ts';
import { waitingReading } from '#engine/launch/reading-before.ts';
import { unique } from '#shared/base/collections.ts';
import { InputError } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { code, list, paragraph } from '#shared/document/blocks.ts';
import { OLD_PASTE, describeLeftOut } from '#shared/plan-usage/describe.ts';
import { parsePaste } from '#shared/plan-usage/paste.ts';
import {
  WAITING_MINUTES,
  type Destination,
  type ParsedReading,
  type Reading,
  type StoredReading,
} from '#shared/plan-usage/reading.ts';
import { localClock, type Clock } from '#shared/plan-usage/reset-time.ts';
import { parseTyped } from '#shared/plan-usage/typed.ts';
import { describeReading, planUsageLines } from '#shared/report/describe-readings.ts';
import { invocationOf } from '../invocation.ts';
import { numberFrom } from '../options.ts';
import { tell, terminalText } from '../terminal.ts';

type ByWindow = Record<string, string>;

interface Flags {
  at?: Date;
  run?: string;
  phase?: 'before' | 'after';
  used?: ByWindow;
  resets?: ByWindow;
  note?: string;
  replace?: number;
}

function parseTime(text: string): Date {
  const time = text
    .trim()
    .replace(' ', 'T')
    .replace(/(?<=T\d\d:\d\d)(?!:)/, ':00');
  if (z.iso.datetime({ offset: true, local: true }).safeParse(time).success) return new Date(time);
  throw new InvalidArgumentError(
    'Write it like 2026-01-12T15:00Z, or without a zone for local time.',
  );
}

function addWindowValue(text: string, earlier: ByWindow = {}): ByWindow {
  const [, id, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!id)
    throw new InvalidArgumentError(
      'Start with the limit’s name, as in five_hour=28 or seven_day=40.',
    );
  const window = id.trim().toLowerCase();
  if (Object.hasOwn(earlier, window)) throw new InvalidArgumentError('That limit is given twice.');
  return { ...earlier, [window]: value };
}

function destinationOf({ run, phase, replace }: Flags): Destination {
  if (replace) return { replace };
  if (run && phase) return { run, phase };
  if (phase === 'before') return { phase };
  if (run)
    throw new InputError('--run and --phase go together. Add --phase before or --phase after.');
  if (phase)
    throw new InputError('--phase after and --run go together. Add --run last, or a run’s id.');
  return null;
}

async function readingOf(
  file: string | undefined,
  flags: Flags,
  clock: Clock,
  corrected?: Reading,
): Promise<ParsedReading> {
  const { used = {}, resets = {} } = flags;
  const given = [used, resets].flatMap(Object.keys);
  if (given.length > 0 && file)
    throw new InputError('Give either a file or --used and --resets, but not both.');
  if (given.length > 0) {
    const ids = unique([...(corrected?.windows.map(({ id }) => id) ?? []), ...given]);
    return parseTyped(
      ids.map((id) => ({ id, used: used[id], resets: resets[id] })),
      clock,
      corrected,
    );
  }
  const source = file === undefined || file === '-' ? process.stdin : file;
  if (source === process.stdin && source.isTTY) {
    tell('Paste Settings > Usage or /usage, then press Enter and Ctrl-D.');
  }
  return parsePaste(await readText(source, 'The paste', LIMITS.pasteBytes), clock);
}

function describeWaiting(saved: StoredReading, waiting: StoredReading | undefined): string {
  if (saved.id === waiting?.id)
    return `Your next live run will use this reading, if it starts within ${WAITING_MINUTES} minutes of the reading.`;
  return `No run will use this reading, because it is over ${WAITING_MINUTES} minutes old or you have saved a later one. To add it to a past run, give --run too.`;
}

async function observe(file: string | undefined, flags: Flags, command: Command): Promise<void> {
  const { context, adapter, finish } = invocationOf(command);
  const destination = destinationOf(flags);
  const corrected = correctedBy(context, destination);
  const clock = flags.at ? localClock(flags.at) : clockFor(corrected);
  const reading = await readingOf(file, flags, clock, corrected);
  const note = flags.note ?? corrected?.note ?? '';
  const { saved, warning } = await saveReading(context, { ...reading, note }, destination, adapter);
  if (reading.stale && !corrected) tell(OLD_PASTE);
  if (reading.left_out.length > 0) tell(describeLeftOut(reading.left_out));
  if (warning) tell(warning);
  const changes = saved.run ? planUsageLines(context.store.runs.report(saved.run)) : [];
  const isForNextRun = flags.phase === 'before' && !saved.run;
  finish(saved, () =>
    terminalText([
      paragraph(`Saved as reading ${saved.id}. ${describeReading(saved)}`),
      isForNextRun && paragraph(describeWaiting(saved, waitingReading(context.store))),
      list(changes),
    ]),
  );
}

function listReadings(_: unknown, command: Command): void {
  const { context, self, finish } = invocationOf(command);
  const readings = context.store.readings.between('');
  const lines = readings.map(
    (one) => `${one.id}. ${one.run ? `Run ${one.run}: ` : ''}${describeReading(one)}`,
  );
  const empty = code(`${self} observe`, 'You have no readings yet. Record one with:');
  finish(readings, () => terminalText([lines.length > 0 ? paragraph(lines.join('\n')) : empty]));
}

export function addObserve(program: Command): void {
  program
    .command('observe')
    .description('record a reading of plan usage, pasted or typed')
    .argument('[file]', 'a copy of Settings > Usage or /usage; "-" or none for standard input')
    .option('--at <time>', 'when you took the reading (default: now)', parseTime)
    .option('--run <run>', 'add the reading to this run')
    .addOption(
      new Option(
        '--phase <phase>',
        `when you took it; "before" without --run keeps it for a live run in the next ${WAITING_MINUTES} minutes`,
      ).choices(['before', 'after']),
    )
    .option(
      '--used <window=percent>',
      'type a percentage instead of pasting; can be repeated',
      addWindowValue,
    )
    .option('--resets <window=time>', 'type a reset time; can be repeated', addWindowValue)
    .option('--note <text>', 'a note to keep with the reading')
    .addOption(
      new Option('--replace <reading>', 'correct the reading with this number')
        .argParser(numberFrom(1, 1e9, true))
        .conflicts(['run', 'phase', 'at']),
    )
    .addHelpText(
      'after',
      `
Examples:
  pbpaste | acp-qualify observe --phase before
  pbpaste | acp-qualify observe --run last --phase after
  acp-qualify observe --used five_hour=28 --resets "five_hour=in 3 hr 12 min"`,
    )
    .action(observe);
  program
    .command('readings')
    .description('list readings of plan usage over time')
    .action(listReadings);
}
