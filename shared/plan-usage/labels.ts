// Which of the plan's windows a label on a usage display names.

/** One word, with a version if it has one. */
export const NAME = String.raw`(?!(?:[ap]m|min|hr|used|left)\b)\p{L}[\p{L}\d.-]{1,20}?(?: \d[\d.]{0,4})?`;

const SESSION = /^(?:(?:5|five)[ -]?h(?:our|r)?|session)(?: limit| window| session)?$/i;
const WEEK = /^(?:week(?:ly)?|(?:7|seven)[ -]?d(?:ay)?)(?: limit| window)?$/i;
const WEEK_LABELS = [
  'current week',
  'this week',
  'weekly limits',
  'all models',
  'current week all models',
  'all models this week',
];

/** A redrawn terminal loses letters of "only". */
const MODEL = new RegExp(
  `^(claude ?)?(${NAME}) ?(only|onl|ony|oly|nly|this ?week|weekly(?: limit)?)?$`,
  'iu',
);
const MODEL_FAMILY = /^(?:opus|sonnet|haiku|fable|mythos)/i;
const NAME_AND_VERSION = /^\p{L}+ \d(?:\.\d)?$/u;
const NO_MODEL =
  /^(?:pro|max|tier|plan|seats?|level|used|usage|spen[dt]|credits?|limits?|total|today|(?:hour|dai|month|year)ly|month)\b/i;

/** Whether the text is the label, less its spaces and up to a third of its letters. */
function isDamagedCopyOf(text: string, label: string): boolean {
  const letters = text.toLowerCase().match(/[\p{L}\d]/gu) ?? [];
  const { length } = label.replaceAll(' ', '');
  if (letters.length > length || letters.length < (length * 2) / 3) return false;
  // "Models" is a label of its own, and not a damaged "All models".
  if (label.split(' ').includes(letters.join(''))) return false;
  return new RegExp(letters.join('.*')).test(label);
}

/** Any word could stand before a meter, so something else has to mark it as a model's name. */
function modelWindowOf(label: string, isWeekly: boolean): string | null {
  const [, claude, name, suffix] = MODEL.exec(label) ?? [];
  if (!name || NO_MODEL.test(name)) return null;
  const isModel =
    isWeekly || Boolean(claude ?? suffix) || MODEL_FAMILY.test(name) || NAME_AND_VERSION.test(name);
  return isModel ? `seven_day:${name.toLowerCase()}` : null;
}

/** Whether only its form suggests that a window is a model's weekly limit. It may be any other row. */
export function isGuessedWindow(id: string): boolean {
  const [, name] = id.split(':');
  return name !== undefined && !MODEL_FAMILY.test(name);
}

/** The window's id, or null if the label names no known window. */
export function windowOf(label: string, isWeekly = false): string | null {
  if (SESSION.test(label) || isDamagedCopyOf(label, 'current session')) return 'five_hour';
  if (WEEK.test(label) || WEEK_LABELS.some((one) => isDamagedCopyOf(label, one)))
    return 'seven_day';
  const [, period, scope = ''] = /^([^(]+?) ?\( ?(.+?) ?\)$/.exec(label) ?? [];
  if (period && windowOf(period) === 'seven_day') return windowOf(scope, true);
  return modelWindowOf(label, isWeekly);
}
