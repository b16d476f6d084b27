// What you add to the store by hand: readings and notes.
import { tmpdir } from 'node:os';
import { InputError, parseInput } from '#shared/base/input.ts';
import {
  isOperators,
  readingSchema,
  type Destination,
  type Reading,
  type StoredReading,
} from '#shared/plan-usage/reading.ts';
import { localClock, type Clock } from '#shared/plan-usage/reset-time.ts';
import type { Report } from '#shared/report/schema.ts';
import type { RunRecord } from '#shared/run/record.ts';
import { MINUTE, formatUtc } from '#shared/base/time.ts';
import type { Context } from '../context/context.ts';
import { expandHome } from '../base/home.ts';
import { rescueReadings } from '../launch/reading-before.ts';
import { adapterProgram, findAdapter } from '../runtime/adapter.ts';
import { isolateOperator, learnAccount } from '../runtime/environment.ts';
import { askLogin } from '../runtime/login.ts';
import { noteLaterActivity } from '../session-files/other-activity.ts';
import { BEFORE_NEXT_RUN, STANDALONE, placeIn, type Placement } from '../store/readings.ts';

const NAME_UNKNOWN =
  'Check that the note does not name your organisation. Claude Code did not report that name, so it could not be removed for you.';
/** For a clock that is a little off, or a time that was rounded up. */
const CLOCK_SKEW = 5 * MINUTE;

export interface Saved<T> {
  saved: T;
  /** What the user should know about the note. */
  warning: string | null;
}

/** An organisation's name has no form to know it by, so Claude Code is asked for it. */
async function scrubNote(
  context: Context,
  note: string,
  run: string | null,
  chosen?: string,
): Promise<Saved<string>> {
  const text = parseInput(readingSchema.shape.note, note.trim(), 'The note');
  if (!text) return { saved: text, warning: null };
  const own = run && context.store.runs.get(run).adapter;
  const adapter =
    (own && findAdapter(context, expandHome(own.path, context.home))) ||
    findAdapter(context, chosen);
  const { env } = await isolateOperator(context);
  const login =
    adapter && (await askLogin(adapterProgram(adapter, env, tmpdir()), context.scrubber));
  const remembered = learnAccount(context);
  return {
    saved: context.scrubber.scrub(text),
    warning: login?.status?.orgName || remembered ? null : NAME_UNKNOWN,
  };
}

export function finishedRun({ store }: Context, id: string): RunRecord {
  const run = store.runs.get(id);
  if (run.ended_at === null) throw new InputError(`Run ${run.id} is still in progress.`);
  return run;
}

function ownReading({ store }: Context, id: number): StoredReading {
  const reading = store.readings.get(id);
  if (!isOperators(reading.source))
    throw new InputError(`Reading ${id} came from Claude Code. You can change only your own.`);
  return reading;
}

function changeReadings<T>(context: Context, places: Placement[], change: () => T): T {
  const { database, runs } = context.store;
  return database.transaction(() => {
    const result = change();
    for (const { run } of places) if (run) runs.update(runs.get(run));
    return result;
  });
}

/** A correction also goes to the reading's copies. */
function placements(context: Context, destination: Destination): Placement[] {
  if (!destination) return [STANDALONE];
  if ('run' in destination)
    return [placeIn(finishedRun(context, destination.run), destination.phase)];
  if ('phase' in destination) return [BEFORE_NEXT_RUN];
  return context.store.readings
    .withCopies(ownReading(context, destination.replace))
    .map(({ id, taken_at, run, phase, model, cache_policies }) => ({
      id,
      taken_at,
      run,
      phase,
      model,
      cache_policies,
    }));
}

export function correctedBy(context: Context, destination: Destination): StoredReading | undefined {
  return destination && 'replace' in destination
    ? ownReading(context, destination.replace)
    : undefined;
}

/** A corrected reading keeps its place and its time, from which "in 2 hr" is then counted. */
export function clockFor(corrected: StoredReading | undefined): Clock {
  return localClock(corrected && new Date(corrected.taken_at));
}

export async function saveReading(
  context: Context,
  reading: Reading,
  destination: Destination,
  adapter?: string,
): Promise<Saved<StoredReading>> {
  if (Date.parse(reading.taken_at) > Date.now() + CLOCK_SKEW) {
    throw new InputError(
      `The reading is dated ${formatUtc(reading.taken_at)}, which is in the future.`,
    );
  }
  const [place = STANDALONE, ...copies] = placements(context, destination);
  const { saved: note, warning } = await scrubNote(context, reading.note, place.run, adapter);
  if (place.run) await noteLaterActivity(context, place.run, reading);
  const save = (one: Placement): StoredReading =>
    context.store.readings.save({ ...reading, note, ...one });
  const saved = changeReadings(context, [place, ...copies], () => {
    if (place === BEFORE_NEXT_RUN) context.store.readings.stopWaiting();
    copies.forEach(save);
    return save(place);
  });
  return { saved, warning };
}

export function deleteReading(context: Context, id: number): void {
  const { readings } = context.store;
  const all = readings.withCopies(ownReading(context, id));
  changeReadings(context, all, () => all.forEach((one) => readings.delete(one.id)));
}

export async function annotate(
  context: Context,
  id: string,
  text: string,
  adapter?: string,
): Promise<Saved<Report>> {
  const { saved: note, warning } = await scrubNote(context, text, id, adapter);
  return { saved: context.store.runs.update({ ...finishedRun(context, id), note }), warning };
}

export function deleteRun(context: Context, id: string): void {
  const run = finishedRun(context, id);
  rescueReadings(context.store, run);
  context.store.runs.delete(run.id);
  context.store.searches.deleteWithRun(run.id);
}
