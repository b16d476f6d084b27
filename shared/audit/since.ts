import { InputError } from '../base/input.ts';
import { DAY, HOUR } from '../base/time.ts';

const DURATION = /^(?:last |past )?(\d{1,4}) ?(h|hours?|d|days?|w|weeks?)(?: ago)?$/;
const DATE = /^(\d{4})-?(\d\d)-?(\d\d)(?:[ t](\d\d:\d\d(?::[\d.]{2,9})?(?:z|[+-]\d\d:\d\d)?))?$/;
const UNITS: Record<string, number> = { h: HOUR, d: DAY, w: 7 * DAY };

export const AUDITED_DAYS = 7;

/** Reads "7d", "2026-01-31", a time after that or "all". A date with no zone is a local one. */
export function parseSince(given: string, now: number): number {
  const text = given.trim().toLowerCase();
  if (text === 'all') return 0;
  const [, amount, unit = ''] = DURATION.exec(text) ?? [];
  if (amount) return now - Number(amount) * Number(UNITS[unit.charAt(0)]);
  const [, year, month, day, time = '00:00'] = DATE.exec(text) ?? [];
  const date = `${year}-${month}-${day}`;
  const instant = Date.parse(`${date}T${time.toUpperCase()}`);
  // A day past the month's end would otherwise run on into the next.
  if (instant <= now && new Date(date).toISOString().startsWith(date)) return instant;
  throw new InputError(
    `“${given}” is no time in the past. Write it like 7d, 12h, 2026-01-31 or all.`,
  );
}
