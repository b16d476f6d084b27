// Asks for your plan usage on the terminal, before and after a live run.
import { saveReading } from '#engine/history/history.ts';
import { waitingReading } from '#engine/launch/reading-before.ts';
import { InputError } from '#shared/base/input.ts';
import { Stop } from '#shared/messages/fault.ts';
import { OLD_PASTE, describeLeftOut } from '#shared/plan-usage/describe.ts';
import { parsePaste } from '#shared/plan-usage/paste.ts';
import type { Destination, ParsedReading } from '#shared/plan-usage/reading.ts';
import { localClock } from '#shared/plan-usage/reset-time.ts';
import { parseTyped } from '#shared/plan-usage/typed.ts';
import { describeReading } from '#shared/report/describe-readings.ts';
import { headline } from '#shared/report/describe.ts';
import type { Report } from '#shared/report/schema.ts';
import { hasSpent, wasStored } from '#shared/report/summary.ts';
import type { Invocation } from './invocation.ts';
import { askForLines, type Ending } from './multiline-answer.ts';
import { tell } from './terminal.ts';

const HOW = `Type the percentages of your session and your week, such as "12 47".
Or paste Settings > Usage or /usage, and press Enter on an empty line.`;

const ONLY_FIGURES = /^\s*[<\d][\d<.,% \t]*$/;

function parseAnswer(text: string): ParsedReading {
  if (!ONLY_FIGURES.test(text)) return parsePaste(text, localClock());
  const [session, week, another] = text.split(/,?\s+|%,?/).filter(Boolean);
  // "12,5" could be one percentage or two.
  if (another !== undefined || (week === undefined && text.includes(',')))
    throw new InputError(
      'Type one or two percentages with a space between them, such as "12.5 47".',
    );
  const typed = [
    { id: 'five_hour', used: session },
    { id: 'seven_day', used: week },
  ];
  return parseTyped(typed, localClock());
}

/** Asks until a reading is saved or skipped. */
async function askReading({ context }: Invocation, destination: Destination): Promise<Ending> {
  for (;;) {
    const { text, ending } = await askForLines((line) => ONLY_FIGURES.test(line));
    if (text === '' || ending === 'cancelled') return ending;
    try {
      const reading = parseAnswer(text);
      const { saved } = await saveReading(context, reading, destination);
      tell(`Saved as reading ${saved.id}. ${describeReading(saved)}`);
      if (reading.stale) tell(OLD_PASTE);
      if (reading.left_out.length > 0) tell(describeLeftOut(reading.left_out));
      return 'answered';
    } catch (error) {
      if (!(error instanceof InputError || error instanceof Stop)) throw error;
      tell(`${error.message}\nTry again, or press Enter to skip.`);
    }
  }
}

/** False if the input has ended, so that there is nobody to ask after the run. */
export async function askBefore(invocation: Invocation): Promise<boolean> {
  const waiting = waitingReading(invocation.context.store);
  tell('\nWhat is your plan usage before the run? Pause other use of your account first.');
  if (waiting) tell(`You have saved this reading. ${describeReading(waiting)}`);
  tell(
    `${HOW}\nPress Enter to ${waiting ? 'keep the saved reading' : 'skip'}. The run starts as soon as you answer.`,
  );
  const ending = await askReading(invocation, { phase: 'before' });
  if (ending === 'cancelled') throw new Stop('cancelled');
  return ending === 'answered';
}

/** Returns the report with the new reading. The run has been paid for, so Ctrl-C only skips. */
export async function askAfter(invocation: Invocation, report: Report): Promise<Report> {
  const { id, verdict } = report;
  if (!hasSpent(report) || verdict === 'cancelled' || !wasStored(report)) return report;
  tell(`\nThe run has ended: ${headline(report)}. Its report follows.`);
  tell('What is your plan usage after the run? Reload Settings > Usage first.');
  tell(`${HOW}\nPress Enter to skip. You can add a reading later.`);
  await askReading(invocation, { run: id, phase: 'after' });
  return invocation.context.store.runs.report(id);
}
