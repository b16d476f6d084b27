import { casual } from 'chrono-node/en';
import { InputError } from '../base/input.ts';
import { truncate } from '../base/text.ts';
import { DAY, HOUR, MINUTE } from '../base/time.ts';
import { inFigures, parseDuration } from './duration.ts';

/** The moment of a reading, and the time zone of the display that it came from. */
export interface Clock {
  now: Date;
  zone: string;
}

export function localClock(now: Date = new Date()): Clock {
  return { now, zone: new Intl.DateTimeFormat().resolvedOptions().timeZone };
}

/** A display rounds its times, and takes a moment to copy. */
export const ROUNDING = 5 * MINUTE;

const NAMED_ZONE = /\(?\b([a-z_]{2,20}(?:\/[a-z_][\w+-]{1,30}){1,2})\)?/i;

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

function readTime(raw: string, windowId: string, { now, zone }: Clock): number | null {
  const text = raw
    .normalize('NFKC')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^resets?:? ?/i, '');
  const [, first, second] =
    /(?<![\d/.-])(\d{1,2})[/.](\d{1,2})(?![\d:]| ?[ap]\.?m| ?[dhm])/i.exec(text) ?? [];
  if (first && second)
    throw new InputError(
      `“${text}” can be read in more than one way. Write the date like “Jan 14, 10:30”.`,
    );

  const isTimeOfDay = /:|\d ?[ap]\.?m/i.test(text);
  if (!isTimeOfDay && /^(?:in\b|\d)/.test(inFigures(text))) {
    const duration = parseDuration(text);
    if (duration !== null) return now.getTime() + duration;
    // chrono would guess at the rest, such as three hours for "in a few hours".
    if (/^in\b/i.test(text)) return null;
  }

  // A session lasts five hours, so on an old display its reset lies in the past, not tomorrow.
  const earliest = now.getTime() - (windowId === 'five_hour' ? 18 * HOUR : 2 * MINUTE);
  const named = NAMED_ZONE.exec(text);
  return parseWallTime(text.replace(NAMED_ZONE, ''), named?.[1] ?? zone, earliest);
}

/**
 * Reads when a window resets, whether that was typed or pasted. Null if the text names no time.
 * A time that is ambiguous, or further off than the window lasts, is refused.
 */
export function parseResetTime(text: string, windowId: string, clock: Clock): string | null {
  const instant = readTime(text, windowId, clock);
  if (instant === null) return null;
  // Each limit allows for a display that rounds up.
  const [limit, length] = windowId === 'five_hour' ? [6 * HOUR, '5 hours'] : [8 * DAY, '7 days'];
  if (instant - clock.now.getTime() <= limit) return new Date(instant).toISOString();
  throw new InputError(
    `“${truncate(text, 80)}” is too far away, as this limit resets every ${length}.`,
  );
}
