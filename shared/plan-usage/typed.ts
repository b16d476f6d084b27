import { InputError, parseInput } from '../input.ts';
import { windowLabel } from './describe.ts';
import { readingSchema, type PlanWindow, type Reading } from './reading.ts';
import { parseResetTime, type Clock } from './reset-time.ts';

export interface TypedWindow {
  id: string;
  used: string;
  resets: string;
}

/** Reads "28", "28 %" or "28,5". A blank is unknown. */
export function parsePercent(raw: string): number | null {
  const text = raw.normalize('NFKC').trim();
  if (!text) return null;
  const number = /^(\d{1,3}(?:[.,]\d{1,2})?)\s*%?(?:\s*used)?$/i.exec(text)?.[1];
  const percent = Number(number?.replace(',', '.'));
  if (percent <= 100) return percent;
  throw new InputError(`“${text}” is not a percentage from 0 to 100.`);
}

function parseWindow({ id, used, resets }: TypedWindow, clock: Clock): PlanWindow {
  try {
    const resets_at = parseResetTime(resets, id, clock);
    if (resets.trim() && resets_at === null) {
      throw new InputError(
        `“${resets.trim()}” is not a time. Write it like “in 3 hr 12 min” or “Thu 9:00 AM”.`,
      );
    }
    return { id: id.trim(), used_percent: parsePercent(used), resets_at };
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`${windowLabel(id)}: ${error.message}`)
      : error;
  }
}

export function parseTyped(typed: TypedWindow[], clock: Clock): Reading {
  const windows = typed
    .filter(({ used, resets }) => (used + resets).trim())
    .map((window) => parseWindow(window, clock));
  if (windows.length === 0) throw new InputError('Enter a figure for at least one window.');
  const twice = windows.find(
    ({ id }, index) => windows.findIndex((other) => other.id === id) !== index,
  );
  if (twice) throw new InputError(`${windowLabel(twice.id)} is given twice.`);
  return parseInput(
    readingSchema,
    { source: 'typed', taken_at: clock.now.toISOString(), windows, stale: false, note: '' },
    'The reading',
  );
}
