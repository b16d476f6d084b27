// Reads plan usage as people paste it: Settings > Usage, Claude Code's /usage, or their JSON.
import { z } from 'zod';
import { unique } from '../base/collections.ts';
import { formatCount } from '../base/figures.ts';
import { InputError, parseInput, parseJsonInput } from '../base/input.ts';
import { LIMITS } from '../base/limits.ts';
import { truncate } from '../base/text.ts';
import { MINUTE } from '../base/time.ts';
import { namesWindow, rowsOf, tidyLines, type Row } from './display-rows.ts';
import { metersOf } from './meters.ts';
import {
  readingSchema,
  windowLabel,
  type ParsedReading,
  type PlanWindow,
  type Reading,
} from './reading.ts';
import { parseDuration, parseResetTime, type Clock } from './reset-time.ts';
import { parsePercent } from './typed.ts';

const OLD_DISPLAY = 5 * MINUTE;
const DAY_ONLY = /^(?:on )?(?:\p{L}{3,9} \d{1,2}|\d{1,2} \p{L}{3,9}|\p{L}{3,6}day|tomorrow)\b/iu;

type Display = Pick<Reading, 'windows' | 'stale'>;

function usedPercent(meter: string): number {
  const percent = Number(parsePercent(meter.replace(/%.*/, '')));
  return /left|remaining/i.test(meter) ? Math.round((100 - percent) * 100) / 100 : percent;
}

/** A day with no time of day is too coarse to show a reset, and stays unknown. */
function resetTime(text: string, id: string, clock: Clock): string | null {
  // A redrawn terminal can lose every space.
  const spaced = text.replace(/(?<=[a-z]{2})(?=\d)|(?<=\d)(?=[a-z]{2})(?!st|nd|rd|th)/gi, ' ');
  const time = parseResetTime(spaced, id, clock);
  if (time || DAY_ONLY.test(spaced)) return time;
  throw new InputError(`${windowLabel(id)} resets “${truncate(text, 80)}”, which is not a time.`);
}

function single<T>(values: T[], id: string, what: string): T | null {
  const [value = null, another] = unique(values);
  if (another === undefined) return value;
  throw new InputError(
    `${windowLabel(id)} has two ${what}, ${String(value)} and ${String(another)}. Paste each window with its label.`,
  );
}

function windowOf({ title, window: id, meters, resets }: Row, clock: Clock): PlanWindow {
  if (id === null) {
    const place = title ? `under “${truncate(title, 80)}” is no known window` : 'has no label';
    const what = meters[0] ? `meter “${meters[0]}”` : `reset time “${truncate(resets.join(), 80)}”`;
    throw new InputError(`The ${what} ${place}. Leave it out, or type the figures.`);
  }
  const times = unique(resets).map((text) => resetTime(text, id, clock));
  return {
    id,
    used_percent: single(meters.map(usedPercent), id, 'percentages'),
    resets_at: single(times, id, 'reset times'),
  };
}

function readDisplay(text: string, clock: Clock): Display {
  const lines = tidyLines(text);
  const windows = new Map<string, PlanWindow>();
  for (const row of rowsOf(lines)) {
    const window = windowOf(row, clock);
    if (JSON.stringify(windows.get(window.id) ?? window) !== JSON.stringify(window)) {
      throw new InputError(
        `${windowLabel(window.id)} appears twice with different figures. Paste one display at a time.`,
      );
    }
    windows.set(window.id, window);
  }
  if (windows.size === 0) {
    const cause = namesWindow(lines)
      ? 'it has no percentage or reset time'
      : 'it has no label such as “Current session” or “All models”';
    throw new InputError(
      `This is not a usage display: ${cause}. Copy Settings > Usage, or the output of /usage.`,
    );
  }
  const whole = lines.join('\n');
  const age = /last ?updated:?\s?(.{1,40}) ago/i.exec(whole)?.[1] ?? '';
  // A display that was true now would show the next reset, and not one that has come.
  const hasPastReset = [...windows.values()].some(
    ({ resets_at }) => Date.parse(resets_at ?? '') < clock.now.getTime() - OLD_DISPLAY,
  );
  const stale =
    hasPastReset || /last[ -]?known/i.test(whole) || (parseDuration(age) ?? 0) >= OLD_DISPLAY;
  return { windows: [...windows.values()], stale };
}

/** The usage endpoint's body, or a document that holds one, as the status line's input does. */
function readJson(text: string): Display {
  const body = parseJsonInput(z.record(z.string(), z.unknown()), text, 'The paste');
  const { windows, problems } = metersOf('rate_limits' in body ? body.rate_limits : body, 1);
  if (problems.length > 0) throw new InputError(problems.join(' '));
  if (windows.length > 0) return { windows, stale: false };
  throw new InputError('This JSON holds no plan usage: it has no five_hour, seven_day or limits.');
}

export function parsePaste(raw: string, clock: Clock): ParsedReading {
  if (raw.length > LIMITS.pasteBytes) {
    throw new InputError(
      `The paste is longer than ${formatCount(LIMITS.pasteBytes)} characters. Paste only the usage display.`,
    );
  }
  const text = raw.trim().replace(/^```\w*\s|\s```$/g, '');
  const display = /^\s*\{/.test(text) ? readJson(text) : readDisplay(text, clock);
  const reading = { source: 'pasted', taken_at: clock.now.toISOString(), ...display, note: '' };
  return { ...parseInput(readingSchema, reading, 'The paste'), left_out: [] };
}
