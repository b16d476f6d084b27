// Reads Claude's Settings > Usage page and Claude Code's /usage, as people paste them.
import { InputError, parseInput } from '../input.ts';
import { LIMITS } from '../limits.ts';
import { scrubPatterns } from '../scrub.ts';
import { MINUTE, formatCount, unique } from '../text.ts';
import { windowLabel } from './describe.ts';
import { readingSchema, type PlanWindow, type Reading } from './reading.ts';
import { parseDuration, parseResetTime, type Clock } from './reset-time.ts';
import { parsePercent } from './typed.ts';

const OLD_DISPLAY = 5 * MINUTE;

const NAME = String.raw`\p{L}[\p{L}\d.-]{1,20}(?: \d[\d.]{0,4})?`;
const LABEL = new RegExp(
  [
    String.raw`(?<session>current session|\b(?:5|five)[ -]hour(?: limit| window)?:?(?= ?\d{1,3} ?%|$))`,
    String.raw`(?<week>(?:current week ?\(? ?)?all models|current week(?! ?\())`,
    String.raw`current week ?\( ?(?<scoped>${NAME})(?: only)? ?\)`,
    String.raw`\b(?<only>${NAME}) only\b`,
    String.raw`(?<heading>^weekly limits?\b)`,
    // These have a meter and a reset date of their own, but are no plan window.
    String.raw`usage credits|extra usage|last updated|what['’]s contributing`,
    // The web page can also head a weekly window with a model's bare name.
    String.raw`^(?!resets?\b|used\b|pro$|max$)(?:claude (?!pro$|max$))?(?<bare>${NAME})(?=\n(?:resets\b|\d{1,3} ?% used))`,
  ].join('|'),
  'gimu',
);

// A promotion's "50% higher" is followed by a word; a meter's figure is not, unless by one of these.
const PERCENT =
  /(?<![\d.,+])(-?\d{1,9}(?:[.,]\d{1,9})?) ?%(?:\s?(used|left|remaining)\b|(?= ?(?:resets?\b|$|[^\p{L} ])))/gimu;
const RESET = /\bresets?\b:?\s?([^\n·|]{1,80})/i;

interface Section {
  id: string | null;
  isHeading: boolean;
  text: string;
}

function tidy(text: string): string {
  return scrubPatterns(text.replace(/\r\n?|[\u2028\u2029]/g, '\n').normalize('NFKC'))
    .replace(/\p{Cf}/gu, '')
    .replace(/[\u2500-\u259f*#>]/g, ' ')
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter(Boolean)
    .join('\n');
}

function windowIdOf({
  session,
  week,
  heading,
  scoped,
  only,
  bare,
}: Record<string, string | undefined>): string | null {
  if (session) return 'five_hour';
  if (week ?? heading) return 'seven_day';
  const model = scoped ?? only ?? bare;
  return model ? `seven_day:${model.toLowerCase()}` : null;
}

/** Cuts the text at its labels. The first label on a line takes the whole line. */
function sectionsOf(text: string): Section[] {
  const labels = [...text.matchAll(LABEL)];
  const starts = labels.map(({ index }, position) => {
    const lineStart = text.lastIndexOf('\n', index) + 1;
    return (labels[position - 1]?.index ?? -1) >= lineStart ? index : lineStart;
  });
  return labels.map(({ groups = {} }, position) => ({
    id: windowIdOf(groups),
    isHeading: groups.heading !== undefined,
    text: text.slice(starts[position], starts[position + 1]),
  }));
}

function usedPercent(id: string, text: string): number | null {
  const figures = [...text.matchAll(PERCENT)].map(([, figure = '', word = 'used']) => {
    const percent = Number(parsePercent(figure));
    return word.toLowerCase() === 'used' ? percent : Math.round((100 - percent) * 100) / 100;
  });
  const [percent = null, another] = unique(figures);
  if (another === undefined) return percent;
  throw new InputError(
    `${windowLabel(id)} has two percentages, ${percent} and ${another}. Paste each window with its label.`,
  );
}

function readWindow(id: string, text: string, clock: Clock): PlanWindow {
  const reset = RESET.exec(text.replace(PERCENT, '·'))?.[1];
  return {
    id,
    used_percent: usedPercent(id, text),
    resets_at: reset ? parseResetTime(reset, id, clock) : null,
  };
}

function isStale(text: string): boolean {
  const age = /last updated:?\s?(.{1,40}) ago/i.exec(text)?.[1] ?? '';
  return /last[ -]known/i.test(text) || (parseDuration(age) ?? 0) >= OLD_DISPLAY;
}

function hasValue({ used_percent, resets_at }: PlanWindow): boolean {
  return used_percent !== null || resets_at !== null;
}

export function parsePaste(raw: string, clock: Clock): Reading {
  if (raw.length > LIMITS.pasteBytes) {
    throw new InputError(
      `The paste is longer than ${formatCount(LIMITS.pasteBytes)} characters. Paste only the usage display.`,
    );
  }
  const text = tidy(raw);
  const windows = new Map<string, PlanWindow>();
  for (const { id, isHeading, text: section } of sectionsOf(text)) {
    if (id === null) continue;
    const window = readWindow(id, section, clock);
    const earlier = windows.get(id);
    if (isHeading ? window.used_percent === null : earlier && !hasValue(window)) continue;
    if (earlier && hasValue(earlier) && JSON.stringify(earlier) !== JSON.stringify(window)) {
      throw new InputError(
        `${windowLabel(id)} appears twice with different figures. Paste one display at a time.`,
      );
    }
    windows.set(id, window);
  }

  if (![...windows.values()].some(hasValue)) {
    const cause =
      windows.size > 0
        ? 'it has no percentage or reset time'
        : 'it has no label such as “Current session” or “All models”';
    throw new InputError(
      `This is not a usage display: ${cause}. Copy Settings > Usage, or the output of /usage.`,
    );
  }
  const reading = {
    source: 'pasted',
    taken_at: clock.now.toISOString(),
    windows: [...windows.values()],
    stale: isStale(text),
    note: '',
  };
  return parseInput(readingSchema, reading, 'The paste');
}
