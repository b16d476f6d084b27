// Cuts a pasted usage display into rows. A row is a label, then a meter and a reset time in either
// order. Displays keep gaining rows, so any text that could be a label ends the row before it.
import { InputError } from '../base/input.ts';
import { scrubPatterns } from '../base/scrub.ts';
import { NAME, windowOf } from './labels.ts';

const FIGURE = String.raw`(?<![\d.,+])-?\d{1,9}(?:[.,]\d{1,9})? ?%`;
/** A redrawn terminal loses letters. */
const USED = 'used|sed|ued|usd|use|left|remaining';
const RESETS = String.raw`(?:resets?|esets|rsets|reets|rests|reses)(?:\b|(?=\d|[a-z]{2,9} ?\d))`;

// A promotion's "50% higher" is followed by another word; a meter's figure is not.
const METER = new RegExp(`(${FIGURE}(?: ?(?:${USED})|(?= ?(?:${RESETS}|$|[^\\p{L} ]))))`, 'iu');
const WORDED_METER = new RegExp(`% ?(?:${USED})`, 'i');
const RESET = new RegExp(`^${RESETS}:? ?(.+)`, 'i');
const BEFORE_RESET = new RegExp(`·|(?<!\\p{L})(?=${RESETS})`, 'iu');
/** This tells "Resets Friday" from a button such as "Reset for free". */
const START_OF_TIME =
  /^(?:\d|(?:in|at|on|next|every)(?![a-z])|mon(?!th)|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|to(?:day|morrow|night)|midnight|noon)/i;
const RESET_THEN_LABEL = /^(.*(?:\d ?(?:[AaPp][Mm]|hrs?|hours?|min|minutes?)|\))) (\p{Lu}.*)$/u;

/** The labels that can be told apart from their neighbours when a display is on one line. */
const INLINE_LABEL = new RegExp(
  `(${[
    String.raw`current ?session|\b(?:5|five)[ -]hour(?: limit| window)?(?=:? ?\d)`,
    String.raw`current ?week(?: ?\([^)]{1,40}\))?|all ?models|usage credits|extra usage`,
    String.raw`this week['’]s usage by \w+|\b${NAME} (?:only|this week)\b(?!['’])|\bthis week\b`,
  ].join('|')})`,
  'iu',
);
const HEADING = /^(?:plan usage limits|your usage|weekly limits)\b/i;
const BREAKDOWN = /\bby (?:product|model|surface)\b/i;
/** These stand between a label and its figures. */
const CAPTION =
  /starts when a message is sent|you haven['’]t used [\w .]{1,30}? yet|separate weekly limit for \S+(?: \d[\d.]*)?/gi;
const MONEY = /^\p{Sc}[\d.,]+(?: ?\/.*| spent)?$/iu;
const SENTENCE = /^(?=(?:\S+ ){4}).*\b(?:you|is|are|when)\b|^(?=(?:\S+ ){2}).*\p{L}{2}[.!?]$/iu;

/** A meter shows whole percents, and a change allows for that. */
export const UNDER_ONE = /(?:<|less than) ?1 ?%/gi;

export interface Row {
  label: string;
  /** Null if the label names no known window. */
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
    .map((line) => line.replace(/\s+/g, ' ').replace(CAPTION, '').trim())
    .filter(Boolean);
}

function countIn(line: string, pattern: RegExp): number {
  return (line.split(pattern).length - 1) / 2;
}

/** On one line, a reset time between two meters runs on into the label of the second. */
function withoutNextLabel(piece: string, index: number, pieces: string[]): string[] {
  const isBetweenMeters = [index - 1, index + 1].every((at) => METER.test(pieces[at] ?? ''));
  const [, reset, label] = RESET_THEN_LABEL.exec(piece) ?? [];
  if (!isBetweenMeters || !RESET.test(piece) || !reset || !label) return [piece];
  return START_OF_TIME.test(label) ? [piece] : [reset, label];
}

/** The labels, meters, reset times and sentences of one line. */
function piecesOf(line: string): string[] {
  const meters = countIn(line, METER);
  if (meters === 0 && (line.includes('%') || SENTENCE.test(line))) return [line];

  // On the line of a single row, "Bonus for all models" is one label and does not hold another.
  const hasSeveralRows = meters > 1 || (meters === 1 && countIn(line, INLINE_LABEL) > 1);
  const isCutAtLabels = hasSeveralRows || (meters === 1 && HEADING.test(line));
  const pieces = (isCutAtLabels ? line.split(INLINE_LABEL) : [line])
    .flatMap((piece) => piece.split(METER))
    .flatMap((piece) => piece.split(BEFORE_RESET))
    .map((piece) => piece.replace(/^(?:[\s:|,•]|[-–—](?!\d))+|[\s:|,•–—-]+$/g, ''))
    .filter((piece) => /[\p{L}\d]/u.test(piece));

  if (hasSeveralRows) return pieces.flatMap(withoutNextLabel);

  const [first = '', last = ''] = pieces;
  const isLabel = meters === 1 && !RESET.test(last) && !HEADING.test(last);
  const isLabelLast = pieces.length === 2 && METER.test(first) && isLabel;
  return isLabelLast ? [last, first] : pieces;
}

/** A heading such as "Weekly limits" awaits rows of its own, and not a meter. */
function awaitsMeter({ label, window, meters }: Row): boolean {
  return window !== null && meters.length === 0 && !HEADING.test(label);
}

function resetIn(piece: string, row: Row): string | null {
  const time = RESET.exec(piece)?.[1];
  if (!time) return null;
  const isInItsPlace = /^resets/i.test(piece) && awaitsMeter(row) && row.resets.length === 0;
  return START_OF_TIME.test(time) || isInItsPlace ? time : null;
}

/** Whether the piece only says more about the row, and so does not begin another. */
function isRemarkOn(row: Row, piece: string): boolean {
  if (row.window === null) return row.label !== '' && MONEY.test(piece);
  return awaitsMeter(row) && SENTENCE.test(piece);
}

/** A bare percentage after a meter that says "used", such as a status line's, is not that meter's. */
function isStray(piece: string, { meters }: Row): boolean {
  const isBare = METER.test(piece) && !WORDED_METER.test(piece);
  return isBare && meters.some((meter) => WORDED_METER.test(meter));
}

/** A display that begins with a meter and ends with a label would give each label the next one's meter. */
function refuseMetersBeforeLabels(rows: Row[]): void {
  const first = rows.findIndex(({ window }) => window !== null);
  const { label = '', meters = [] } = rows[first - 1] ?? {};
  const beginsWithMeter = meters.length > 0 && (label === '' || HEADING.test(label));
  if (beginsWithMeter && rows.findLast(({ window }) => window !== null)?.meters.length === 0) {
    throw new InputError(
      'The percentages seem to stand before their labels, so it is unclear which belongs to which. Type the figures instead.',
    );
  }
}

/** The rows that show a meter or a reset time. */
export function rowsOf(lines: string[]): Row[] {
  let row: Row = { label: '', window: null, meters: [], resets: [] };
  const rows = [row];
  for (const piece of lines.flatMap(piecesOf)) {
    const reset = resetIn(piece, row);
    if (isStray(piece, row)) {
      row = { label: '', window: null, meters: [piece], resets: [] };
      rows.push(row);
    } else if (METER.test(piece)) {
      row.meters.push(piece);
    } else if (reset) {
      row.resets.push(reset);
    } else if (!isRemarkOn(row, piece)) {
      row = { label: piece, window: windowOf(piece), meters: [], resets: [] };
      rows.push(row);
    }
  }
  refuseMetersBeforeLabels(rows);

  // Where meters say "used", a model's bare percentage is its share of a total, and not its limit.
  const hasShares = lines.some((line) => WORDED_METER.test(line) || BREAKDOWN.test(line));
  for (const one of rows) {
    const isBare = one.resets.length === 0 && !one.meters.some((text) => WORDED_METER.test(text));
    if (hasShares && isBare && one.window?.includes(':')) one.window = null;
  }
  return rows.filter(({ meters, resets }) => meters.length + resets.length > 0);
}

export function namesWindow(lines: string[]): boolean {
  return lines.some((line) => INLINE_LABEL.test(line));
}
