// A stretch of time, which means the same in a query, on the screen and in an export.
import { InputError } from '../base/input.ts';
import { DAY, HOUR, MINUTE } from '../base/time.ts';

/** In epoch milliseconds. It holds its start, and not its end. */
export interface Span {
  from: number;
  to: number;
}

export const ALL_TIME: Span = { from: 0, to: Number.MAX_SAFE_INTEGER };
export const AUDITED_DAYS = 7;

const DURATION = /^(?:last |past )?(\d{1,4}) ?(min(?:ute)?s?|h|hours?|d|days?|w|weeks?)(?: ago)?$/;
const DATE = /^(\d{4})-?(\d\d)-?(\d\d)(?:[ t](\d\d:\d\d(?::[\d.]{2,9})?(?:z|[+-]\d\d:\d\d)?))?$/;
const LONE_DIGIT = /(?<=[- t])\d(?=[-: t]|$)/g;
const UNITS: Record<string, number> = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };
const DAYS_AGO = ['today', 'yesterday'];

function midnightBefore(days: number, now: number): number {
  const date = new Date(now);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() - days).getTime();
}

/** Reads "7d", "yesterday", "2026-01-31" or a time after that. A date with no zone is a local one. */
function timeOf(text: string, now: number): number | null {
  if (DAYS_AGO.includes(text)) return midnightBefore(DAYS_AGO.indexOf(text), now);
  const [, amount, unit = ''] = DURATION.exec(text) ?? [];
  if (amount) return now - Number(amount) * Number(UNITS[unit.charAt(0)]);
  const [, year, month, day, time = '00:00'] = DATE.exec(text.replace(LONE_DIGIT, '0$&')) ?? [];
  const date = `${year}-${month}-${day}`;
  const instant = Date.parse(`${date}T${time.toUpperCase()}`);
  // A day past the month's end would otherwise run on into the next.
  return !Number.isNaN(instant) && new Date(date).toISOString().startsWith(date) ? instant : null;
}

function parseSince(given: string, now: number): number {
  const text = given.trim().toLowerCase();
  const time = text === 'all' ? 0 : timeOf(text, now);
  if (time !== null && time <= now) return time;
  const problem = time === null ? 'was not understood' : 'is in the future';
  throw new InputError(
    `--since “${given}” ${problem}. Write it like 7d, 12h, 30min, yesterday, 2026-01-31 or all.`,
  );
}

function parseUntil(given: string, now: number): number {
  const text = given.trim().toLowerCase();
  const time = text === 'now' ? now : timeOf(text, now);
  if (time !== null) return time;
  throw new InputError(
    `--until “${given}” was not understood. Write it like 1d, 12h, today, 2026-01-31 or now.`,
  );
}

/** Without `since`, the span is a week long if `isRecent`, and else has no start. */
export function parseSpan(
  { since, until }: { since?: string; until?: string },
  isRecent: boolean,
  now: number,
): Span {
  const to = until === undefined ? ALL_TIME.to : parseUntil(until, now);
  const usualStart = isRecent ? Math.min(to, now) - AUDITED_DAYS * DAY : 0;
  const from = since === undefined ? usualStart : parseSince(since, now);
  if (from < to) return { from, to };
  throw new InputError(
    '--until must be later than --since. It is exclusive, so to include a whole day, give the next day’s date.',
  );
}

export function isWithin({ from, to }: Span, time: number): boolean {
  return time >= from && time < to;
}

export function overlapOf(a: Span, b: Span): Span {
  return { from: Math.max(a.from, b.from), to: Math.min(a.to, b.to) };
}
