import { casual } from 'chrono-node/en';
import { InputError } from '../base/input.ts';
import { DAY, HOUR, MINUTE } from '../base/time.ts';

/** The moment of a reading, and the time zone of the display that it came from. */
export interface Clock {
  now: Date;
  zone: string;
}

export function localClock(now: Date = new Date()): Clock {
  return { now, zone: new Intl.DateTimeFormat().resolvedOptions().timeZone };
}

const UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: 1000 };
const AMOUNT =
  /(\d{1,4}(?:[.,]\d{1,2})?|\ban? ) ?(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])/gi;
const NAMED_ZONE = /\(?\b([a-z_]{2,20}(?:\/[a-z_][\w+-]{1,30}){1,2})\)?/i;

/** Reads "3 hr 12 min" as milliseconds; null if the text holds no duration, or a number that is no part of one. */
export function parseDuration(given: string): number | null {
  const text = given.replace(/(?<=\d ?h(?:ours?|rs?)? ?[0-5]?\d)$/i, ' min');
  if (/\d/.test(text.replace(AMOUNT, ''))) return null;
  const amounts = [...text.matchAll(AMOUNT)].map(([, amount = '', unit = '']) => {
    const count = /\d/.test(amount) ? Number(amount.replace(',', '.')) : 1;
    return count * Number(UNITS[unit.charAt(0).toLowerCase()]);
  });
  return amounts.length > 0 ? amounts.reduce((a, b) => a + b) : null;
}

function offsetIn(zone: string, instant: number): number {
  let name: string;
  try {
    name = new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' }).format(
      instant,
    );
  } catch {
    throw new InputError(`“${zone}” is not a known time zone.`);
  }
  const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(name) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

/** Reads a day and time. A bare time or weekday means its first occurrence after `earliest`. */
function parseWallTime(text: string, zone: string, earliest: number): number | null {
  // chrono knows offsets but not named zones, so it works on a wall clock that poses as UTC.
  const [match] = casual.parse(text, {
    instant: new Date(earliest + offsetIn(zone, earliest)),
    timezone: 0,
  });
  if (!match?.start.isCertain('hour')) return null;
  const { start } = match;
  const unread = /\(([^)]*)\)/.exec(text)?.[1];
  if (unread && !start.isCertain('timezoneOffset'))
    throw new InputError(`“${unread}” is not a known time zone.`);

  const instantOf = (wall: number): number =>
    start.isCertain('timezoneOffset') ? wall : wall - offsetIn(zone, wall - offsetIn(zone, wall));
  const wall = start.date().getTime();
  if (start.isCertain('day')) return instantOf(wall);
  const period = start.isCertain('weekday') ? 7 * DAY : DAY;
  return (
    [-1, 0, 1, 2]
      .map((step) => instantOf(wall + step * period))
      .find((instant) => instant >= earliest) ?? null
  );
}

/** Reads when a window resets. Null if the text names no time; an ambiguous one is refused. */
export function parseResetTime(raw: string, windowId: string, { now, zone }: Clock): string | null {
  const text = raw
    .normalize('NFKC')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^resets?:? ?/i, '');
  const [, first, second] =
    /(?<![\d/.-])(\d{1,2})[/.](\d{1,2})(?![\d:]| ?[ap]\.?m| ?[dhm])/i.exec(text) ?? [];
  if (first && second)
    throw new InputError(
      `“${text}” can be read in more than one way. Write it like “Jan 14, 10:30”.`,
    );

  const duration =
    /^(?:in\b|\d)/i.test(text) && !/:|\d ?[ap]\.?m/i.test(text) ? parseDuration(text) : null;
  if (duration !== null) return new Date(now.getTime() + duration).toISOString();
  if (/^in\b/i.test(text) && /\d/.test(text) && !text.includes(':')) return null;

  // A session lasts five hours, so on an old display its reset lies in the past, not tomorrow.
  const earliest = now.getTime() - (windowId === 'five_hour' ? 18 * HOUR : 2 * MINUTE);
  const named = NAMED_ZONE.exec(text);
  const instant = parseWallTime(text.replace(NAMED_ZONE, ''), named?.[1] ?? zone, earliest);
  return instant === null ? null : new Date(instant).toISOString();
}
