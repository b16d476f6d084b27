// Cuts a pasted usage display into rows. Labels keep changing, so a row is known by its shape:
// a title, then a meter and a reset time in either order, with sentences in between.
import { scrubPatterns } from '../base/scrub.ts';

const NAME = String.raw`(?!(?:[ap]m|min|hr|used|left)\b)\p{L}[\p{L}\d.-]{1,20}?(?: \d[\d.]{0,4})?`;
const FIGURE = String.raw`(?<![\d.,+])-?\d{1,9}(?:[.,]\d{1,9})? ?%`;
/** A redrawn terminal loses letters. */
const USED = 'used|sed|ued|usd|use|left|remaining';
const RESETS = String.raw`(?:resets?|esets|rsets|reets|rests|reses)(?:\b|(?=\d|[a-z]{2,9} ?\d))`;

// A promotion's "50% higher" is followed by another word; a meter's figure is not.
const METER = new RegExp(`(${FIGURE}(?: ?(?:${USED})|(?= ?(?:${RESETS}|$|[^\\p{L} ]))))`, 'iu');
const WORDED_METER = new RegExp(`% ?(?:${USED})`, 'i');
const LONE_METER = new RegExp(`^(?:${NAME}:? )?${FIGURE}(?:\\W*${RESETS}.*)?$`, 'iu');
const RESET = new RegExp(`^${RESETS}:? ?(.+)`, 'i');
const BEFORE_RESET = new RegExp(`·|(?<!\\p{L})(?=${RESETS})`, 'iu');

/** The titles that can be told apart from their neighbours when a display is on one line. */
const INLINE_TITLE = new RegExp(
  `(${[
    String.raw`current ?session|\b(?:5|five)[ -]hour(?: limit| window)?(?=:? ?\d)`,
    String.raw`current ?week(?: ?\([^)]{1,40}\))?|all ?models|usage credits|extra usage`,
    String.raw`this week['’]s usage by \w+|\b${NAME} (?:only|this week)\b(?!['’])|\bthis week\b`,
  ].join('|')})`,
  'iu',
);
const SENTENCE =
  /\b(?:you|your|is|are|when|about|for|until|through|yet|updated)\b|\p{Sc}|%|\p{L}[.!?…]$/iu;

/** These head meters or shares of their own, and are no plan window. */
const OTHER_SUBJECT =
  /^(?:usage ?credits|extra ?usage|context\b|what['’]s contributing)|\bspend\b|\bby (?:product|model|surface)\b/i;
const NO_MODEL = /^(?:pro|max|used|usage|limits?|total|today|(?:hour|dai|month|year)ly|month)$/i;
const MODEL_TITLE = new RegExp(
  `^(?:claude ?)?(${NAME}) ?(?:only|onl|ony|oly|nly|this ?week|weekly(?: limit)?)?$`,
  'iu',
);

/** Any word could stand before a meter, so a bare name has to be one of these or have a reset time. */
const SURELY_A_MODEL = /claude|opus|sonnet|haiku|fable|mythos|onl?y?$|o?n?ly$|week/i;
/** A meter shows whole percents, and a change allows for that. */
export const UNDER_ONE = /(?:<|less than) ?1 ?%/gi;

export interface Row {
  title: string;
  /** Null if the title names no window. */
  window: string | null;
  meters: string[];
  resets: string[];
}

export function tidyLines(text: string): string[] {
  return scrubPatterns(text.replace(/\r\n?|[\u2028\u2029]/g, '\n').normalize('NFKC'))
    .replace(/\p{Cf}/gu, '')
    .replace(/[\u2500-\u259f*#>]/g, ' ')
    .replace(UNDER_ONE, '0%')
    .replace(/[([] ?(resets?\b(?:[^()[\]\n]|\([^()\n]{1,40}\)){1,80})[)\]]/gi, ' $1')
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter(Boolean);
}

/** Whether the text is one of the labels, less its spaces and up to a third of its letters. */
function isDamagedCopyOf(text: string, ...labels: string[]): boolean {
  const letters = text.toLowerCase().match(/[\p{L}\d]/gu) ?? [];
  return labels.some((label) => {
    const whole = label.replaceAll(' ', '');
    if (letters.length > whole.length || letters.length < (whole.length * 2) / 3) return false;
    return new RegExp(letters.join('.*')).test(whole);
  });
}

function windowOf(title: string): string | null {
  if (/^(?:(?:5|five)[ -]?h(?:our|r)?|session)(?: limit| window| session)?$/i.test(title)) {
    return 'five_hour';
  }
  if (isDamagedCopyOf(title, 'current session')) return 'five_hour';
  if (/^(?:week(?:ly)?|(?:7|seven)[ -]?d(?:ay)?)(?: limit| window)?$/i.test(title))
    return 'seven_day';
  if (isDamagedCopyOf(title, 'current week', 'this week', 'weekly limits', 'all models'))
    return 'seven_day';
  if (isDamagedCopyOf(title, 'current week all models', 'all models this week')) return 'seven_day';

  const [, period = '', scope = ''] = /^([^(]+?) ?\( ?(.+?) ?\)$/.exec(title) ?? [];
  if (period && windowOf(period) === 'seven_day') return windowOf(scope);
  const model = MODEL_TITLE.exec(title)?.[1];
  return model && !NO_MODEL.test(model) ? `seven_day:${model.toLowerCase()}` : null;
}

/** The titles, meters, reset times and sentences of one line. */
function piecesOf(line: string): string[] {
  const atTitles = line.split(INLINE_TITLE).map((piece) => piece.trim());
  const hasMeter = atTitles.some((piece) => METER.test(piece));
  // A bare percentage among other words, such as a status line's, is not part of the display.
  const isRow = atTitles.length > 1 || WORDED_METER.test(line) || LONE_METER.test(line);
  if (hasMeter && !isRow) return [];
  if (!hasMeter && line.includes('%')) return [line];

  const cut = hasMeter
    ? atTitles.flatMap((piece) => piece.split(METER)).flatMap((piece) => piece.split(BEFORE_RESET))
    : line.split(SENTENCE.test(line) ? '·' : BEFORE_RESET);
  const pieces = cut.map((piece) => piece.replace(/^(?:[\s:|,•]|[-–—](?!\d))+|[\s:|,•–—-]+$/g, ''));
  const [first, second, ...rest] = pieces.filter((piece) => /[\p{L}\d]/u.test(piece));
  const isTitleLast = atTitles.length === 3 && first && METER.test(first) && rest.length === 0;
  return (isTitleLast ? [second, first] : [first, second, ...rest]).flatMap((piece) => piece ?? []);
}

/** The rows that show a figure, other than those that are known to be about something else. */
export function rowsOf(lines: string[]): Row[] {
  const rows: Row[] = [];
  const blank = (title: string): Row => ({ title, window: null, meters: [], resets: [] });
  const open = (title: string, window: string | null): Row => {
    const opened = { ...blank(title), window };
    rows.push(opened);
    return opened;
  };
  let row = open('', null);
  let isOtherSubject = false;

  for (const piece of lines.flatMap(piecesOf)) {
    const reset = RESET.exec(piece)?.[1];
    if (METER.test(piece)) {
      // Under another subject, a bare percentage is a share of it.
      if (!isOtherSubject || WORDED_METER.test(piece)) row.meters.push(piece);
    } else if (reset) {
      row.resets.push(reset);
    } else if (OTHER_SUBJECT.test(piece)) {
      row = blank(piece);
      isOtherSubject = true;
    } else if (SENTENCE.test(piece)) {
      if (row.meters.length > 0) row = open(piece, null);
    } else {
      row = open(piece, windowOf(piece));
      if (row.window && (INLINE_TITLE.test(piece) || !row.window.includes(':'))) {
        isOtherSubject = false;
      }
    }
  }
  const shown = rows
    .filter(({ meters, resets }) => meters.length + resets.length > 0)
    .map((one) =>
      one.window?.includes(':') && one.resets.length === 0 && !SURELY_A_MODEL.test(one.title)
        ? { ...one, window: null }
        : one,
    );
  // A terminal that redraws repeats its rows.
  return [...new Map(shown.map((one) => [JSON.stringify(one), one])).values()];
}

export function namesWindow(lines: string[]): boolean {
  return lines.some((line) => INLINE_TITLE.test(line));
}
