// Reads plan usage as people paste it: Settings > Usage, Claude Code's /usage, or their JSON.
import { z } from 'zod';
import { unique } from '../base/collections.ts';
import { formatCount } from '../base/figures.ts';
import { InputError, parseInput, parseJsonInput } from '../base/input.ts';
import { LIMITS } from '../base/limits.ts';
import { truncate } from '../base/text.ts';
import { MINUTE } from '../base/time.ts';
import { describeLeftOut } from './describe.ts';
import { namesWindow, rowsOf, tidyLines, type Row } from './display-rows.ts';
import { parseDuration } from './duration.ts';
import { isGuessedWindow } from './labels.ts';
import { metersOf } from './meters.ts';
import {
  namingWindow,
  readingSchema,
  windowLabel,
  type ParsedReading,
  type PlanWindow,
} from './reading.ts';
import { ROUNDING, parseResetTime, type Clock } from './reset-time.ts';
import { parsePercent } from './typed.ts';

const OLD_DISPLAY = 5 * MINUTE;
const DAY_ONLY = /^(?:on )?(?:\p{L}{3,9} \d{1,2}|\d{1,2} \p{L}{3,9}|\p{L}{3,6}day|tomorrow)\b/iu;

type Display = Pick<ParsedReading, 'windows' | 'stale' | 'left_out'>;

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
  throw new InputError(
    `“${truncate(text, 80)}” is not a time. Delete that line, or type the figures.`,
  );
}

function single<T>(values: T[], what: string): T | null {
  const [value = null, another] = unique(values);
  if (another === undefined) return value;
  throw new InputError(
    `The paste has two ${what}, ${String(value)} and ${String(another)}. Paste each meter with its label.`,
  );
}

function planWindowOf(id: string, { meters, resets }: Row, clock: Clock): PlanWindow {
  return namingWindow(id, () => {
    const times = unique(resets).map((text) => resetTime(text, id, clock));
    return {
      id,
      used_percent: single(meters.map(usedPercent), 'percentages'),
      resets_at: single(times, 'reset times'),
    };
  });
}

/** Null for a row that is no known limit. A guess is given up as soon as the row does not fit it. */
function readRow(row: Row, clock: Clock): PlanWindow | null {
  if (row.window === null) return null;
  try {
    return planWindowOf(row.window, row, clock);
  } catch (error) {
    if (error instanceof InputError && isGuessedWindow(row.window)) return null;
    throw error;
  }
}

function nameOf({ label, meters, resets }: Row): string {
  return truncate(label || (meters[0] ?? `Resets ${resets[0]}`), 60);
}

/** A display that was true now would show the next reset, and not one that has come. */
function hasPastReset(windows: PlanWindow[], { now }: Clock): boolean {
  return windows.some(({ resets_at }) => Date.parse(resets_at ?? '') < now.getTime() - ROUNDING);
}

function saysItIsOld(lines: string[]): boolean {
  const whole = lines.join('\n');
  const age = /last ?updated:?\s?(.{1,40}) ago/i.exec(whole)?.[1] ?? '';
  return /last[ -]?known/i.test(whole) || (parseDuration(age) ?? 0) >= OLD_DISPLAY;
}

function readDisplay(text: string, clock: Clock): Display {
  const lines = tidyLines(text);
  const unread: Row[] = [];
  const byId = new Map<string, PlanWindow>();
  for (const row of rowsOf(lines)) {
    const window = readRow(row, clock);
    if (!window) {
      unread.push(row);
      continue;
    }
    // A terminal that redraws repeats its rows, so only a difference is ambiguous.
    if (JSON.stringify(byId.get(window.id) ?? window) !== JSON.stringify(window)) {
      throw new InputError(
        `${windowLabel(window.id)} appears twice with different figures. Paste one display at a time.`,
      );
    }
    byId.set(window.id, window);
  }
  const windows = [...byId.values()];
  const left_out = unique(unread.map(nameOf));
  if (windows.length > 0) return { windows, stale: saysItIsOld(lines), left_out };

  const cause = namesWindow(lines)
    ? 'it has no percentage or reset time for a plan limit'
    : 'it has no label such as “Current session” or “All models”';
  throw new InputError(
    `This is not a usage display: ${cause}. Copy Claude’s Settings > Usage page, or the output of /usage. ${describeLeftOut(left_out)}`.trim(),
  );
}

/** The usage endpoint's body, or a document that holds one, as the status line's input does. */
function readJson(text: string): Display {
  const body = parseJsonInput(z.record(z.string(), z.unknown()), text, 'The paste');
  const { windows, problems, left_out } = metersOf(
    'rate_limits' in body ? body.rate_limits : body,
    1,
  );
  if (problems.length > 0) throw new InputError(problems.join(' '));
  if (windows.length > 0) return { windows, stale: false, left_out };
  throw new InputError(
    'This JSON holds no plan usage: it has no five_hour, seven_day or limits field with a meter.',
  );
}

export function parsePaste(raw: string, clock: Clock): ParsedReading {
  if (raw.length > LIMITS.pasteBytes) {
    throw new InputError(
      `The paste is longer than ${formatCount(LIMITS.pasteBytes)} characters. Paste only the usage display.`,
    );
  }
  const text = raw.trim().replace(/^```\w*\s|\s```$/g, '');
  const display = /^\s*\{/.test(text) ? readJson(text) : readDisplay(text, clock);
  const stale = display.stale || hasPastReset(display.windows, clock);
  const reading = {
    source: 'pasted',
    taken_at: clock.now.toISOString(),
    ...display,
    stale,
    note: '',
  };
  return { ...parseInput(readingSchema, reading, 'The paste'), left_out: display.left_out };
}
