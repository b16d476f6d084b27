// What the operator adds to the store by hand: readings and notes.
import { tmpdir } from 'node:os';
import { InputError, parseInput } from '#shared/input.ts';
import { isOperators } from '#shared/plan-usage/describe.ts';
import {
  readingSchema,
  type Destination,
  type Reading,
  type StoredReading,
} from '#shared/plan-usage/reading.ts';
import { localClock, type Clock } from '#shared/plan-usage/reset-time.ts';
import type { Report } from '#shared/report/schema.ts';
import type { Run } from '#shared/run/record.ts';
import { adapterProgram, findAdapter } from './claude/adapter.ts';
import { isolateOperator } from './claude/environment.ts';
import { askLogin } from './claude/login.ts';
import type { Context } from './context.ts';
import { STANDALONE, placeIn, type Placement } from './store/readings.ts';

/** An organisation's name has no form to know it by, so Claude Code is asked for it. */
async function scrubNote(context: Context, note: string, chosen?: string): Promise<string> {
  const text = parseInput(readingSchema.shape.note, note.trim(), 'The note');
  const adapter = text && findAdapter(context, chosen);
  if (adapter) {
    const { env } = await isolateOperator(context);
    await askLogin(adapterProgram(adapter, env, tmpdir()), context.scrubber);
  }
  return context.scrubber.scrub(text);
}

function finishedRun({ store }: Context, id: string): Run {
  const run = store.runs.get(id);
  if (run.ended_at === null) throw new InputError(`Run ${run.id} is still in progress.`);
  return run;
}

function ownReading({ store }: Context, id: number): StoredReading {
  const reading = store.readings.get(id);
  if (!isOperators(reading.source))
    throw new InputError('The runtime’s readings cannot be changed.');
  return reading;
}

/** Changes a reading, and with it the summary of its run. */
function changeReading<T>(context: Context, runId: string | null, change: () => T): T {
  return context.store.database.transaction(() => {
    const result = change();
    if (runId) context.store.runs.save(context.store.runs.get(runId));
    return result;
  });
}

function placement(context: Context, destination: Destination): Placement {
  if (!destination) return STANDALONE;
  if ('run' in destination)
    return placeIn(finishedRun(context, destination.run), destination.phase);
  const { id, taken_at, run, phase, model, cache_policies } = ownReading(
    context,
    destination.replace,
  );
  return { id, taken_at, run, phase, model, cache_policies };
}

/** A corrected reading keeps its place and its time, from which "in 2 hr" is then counted. */
export function clockFor(context: Context, destination: Destination): Clock {
  if (!destination || 'run' in destination) return localClock();
  return localClock(new Date(ownReading(context, destination.replace).taken_at));
}

export async function saveReading(
  context: Context,
  reading: Reading,
  destination: Destination,
  adapter?: string,
): Promise<StoredReading> {
  const note = await scrubNote(context, reading.note, adapter);
  const entry = { ...reading, note, ...placement(context, destination) };
  return changeReading(context, entry.run, () => context.store.readings.save(entry));
}

export function deleteReading(context: Context, id: number): void {
  changeReading(context, ownReading(context, id).run, () => context.store.readings.delete(id));
}

export async function annotate(
  context: Context,
  id: string,
  text: string,
  adapter?: string,
): Promise<Report> {
  const note = await scrubNote(context, text, adapter);
  return context.store.runs.save({ ...finishedRun(context, id), note });
}

export function deleteRun(context: Context, id: string): void {
  context.store.runs.delete(finishedRun(context, id).id);
}
