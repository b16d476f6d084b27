import { InputError, parseInput } from '../base/input.ts';
import { UNDER_ONE } from './display-rows.ts';
import {
  readingSchema,
  windowIdSchema,
  windowLabel,
  namingWindow,
  type ParsedReading,
  type PlanWindow,
  type Reading,
} from './reading.ts';
import { ROUNDING, parseResetTime, type Clock } from './reset-time.ts';

/** In a correction, a field that is left out keeps its value. */
export interface TypedWindow {
  id: string;
  used?: string;
  resets?: string;
}

/** Reads "28", "28 %" or "28,5". A blank is unknown. */
export function parsePercent(raw: string): number | null {
  const text = raw
    .normalize('NFKC')
    .trim()
    .replace(/^< ?1$/, '0')
    .replace(UNDER_ONE, '0%');
  if (!text) return null;
  const number = /^(\d{1,3}(?:[.,]\d{1,2})?)\s*%?(?:\s*used)?$/i.exec(text)?.[1];
  const percent = Number(number?.replace(',', '.'));
  if (percent <= 100) return percent;
  throw new InputError(`“${text}” is not a percentage from 0 to 100.`);
}

/** A slip such as "3:12" for a duration would otherwise be reported as a reset. */
function parseReset(text: string, id: string, clock: Clock): string | null {
  if (!text) return null;
  const time = parseResetTime(text, id, clock);
  if (time && Date.parse(time) >= clock.now.getTime() - ROUNDING) return time;
  const problem = time ? 'is in the past' : 'is not a time';
  throw new InputError(`“${text}” ${problem}. Write it like “in 3 hr 12 min” or “Thu 9:00 AM”.`);
}

function parseWindow(
  { id, used, resets }: TypedWindow,
  clock: Clock,
  old?: PlanWindow,
): PlanWindow {
  parseInput(windowIdSchema, id.trim(), `The window “${id}”`);
  return namingWindow(id, () => ({
    id: id.trim(),
    used_percent: used === undefined ? (old?.used_percent ?? null) : parsePercent(used),
    resets_at:
      resets === undefined ? (old?.resets_at ?? null) : parseReset(resets.trim(), id, clock),
  }));
}

export function parseTyped(typed: TypedWindow[], clock: Clock, corrected?: Reading): ParsedReading {
  const oldOf = (id: string): PlanWindow | undefined =>
    corrected?.windows.find((window) => window.id === id);
  const windows = typed
    .filter(({ id, used = '', resets = '' }) => (used + resets).trim() || oldOf(id))
    .map((window) => parseWindow(window, clock, oldOf(window.id)))
    .filter(({ used_percent, resets_at }) => used_percent !== null || resets_at !== null);
  if (windows.length === 0)
    throw new InputError('Enter a percentage or a reset time for at least one limit.');
  const twice = windows.find(
    ({ id }, index) => windows.findIndex((other) => other.id === id) !== index,
  );
  if (twice) throw new InputError(`${windowLabel(twice.id)} is given twice.`);
  const stale = corrected?.stale ?? false;
  const reading = { source: 'typed', taken_at: clock.now.toISOString(), windows, stale, note: '' };
  return { ...parseInput(readingSchema, reading, 'The reading'), left_out: [] };
}
