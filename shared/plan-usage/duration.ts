// Reads a length of time, in figures or in words.
import { DAY, HOUR, MINUTE } from '../base/time.ts';

const UNITS: Record<string, number> = { w: 7 * DAY, d: DAY, h: HOUR, m: MINUTE, s: 1000 };
const UNIT = 'w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?';
const AMOUNT = new RegExp(String.raw`(\d{1,4}(?:[.,]\d{1,2})?) ?(${UNIT})(?![a-z])`, 'g');

const ONES = 'one two three four five six seven eight nine'.split(' ');
const TEENS = 'ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen';
const UP_TO_NINETEEN = [...ONES, ...TEENS.split(' ')];
const TENS = ['twenty', 'thirty', 'forty', 'fifty', 'sixty', 'seventy', 'eighty', 'ninety'];

/** Each step can rely on the ones before it. */
const REWRITES: [RegExp, (...match: string[]) => string][] = [
  [
    new RegExp(`\\b(${TENS.join('|')})(?:[ -](${ONES.join('|')}))?\\b`, 'g'),
    (_, tens = '', ones = '') => String(20 + 10 * TENS.indexOf(tens) + ONES.indexOf(ones) + 1),
  ],
  [
    new RegExp(`\\b(?:${UP_TO_NINETEEN.join('|')})\\b`, 'g'),
    (word = '') => String(UP_TO_NINETEEN.indexOf(word) + 1),
  ],
  [/\b(?:an? |1[ -])?half\b/g, () => '0.5'],
  [/\b(?:an? |([1-3])[ -])?quarters?\b/g, (_, count = '1') => String(Number(count) / 4)],
  // "0.5 an hour" and "0.25 of an hour" are each one amount.
  [/(?<=0\.\d+)(?:(?: of)? an? |-)/g, () => ' '],
  [new RegExp(`\\ban? (?=(?:${UNIT})\\b)`, 'g'), () => '1 '],
  // This joins "2 and 0.5 hours", and the next step joins "2 hours and 0.5".
  [/(?<=\d) and 0(?=\.\d)/g, () => ''],
  [/ ?([a-z]+) and 0(\.\d+)$/g, (_, unit, fraction) => `${fraction} ${unit}`],
  [/(?<=\d ?h(?:ours?|rs?)? ?[0-5]?\d)$/g, () => ' min'],
];

/** "An hour and a half" becomes "1.5 hour". */
export function inFigures(text: string): string {
  let rewritten = text.toLowerCase();
  for (const [pattern, replace] of REWRITES) rewritten = rewritten.replace(pattern, replace);
  return rewritten;
}

/** In milliseconds. Null if the text holds no duration, or a quantity that is no part of one. */
export function parseDuration(given: string): number | null {
  const text = inFigures(given);
  const rest = text.replace(AMOUNT, '');
  if (rest === text || /\d|\b(?:few|couple|several|thirds?|bit)\b/.test(rest)) return null;
  let duration = 0;
  for (const [, amount = '', unit = ''] of text.matchAll(AMOUNT))
    duration += Number(amount.replace(',', '.')) * Number(UNITS[unit.charAt(0)]);
  return duration;
}
