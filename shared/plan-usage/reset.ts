// The resets that readings prove, alone or together.
import { DAY, HOUR } from '../base/time.ts';
import { isOperators, type PlanWindow, type Reading } from './reading.ts';

/** One window of one reading, with its times in milliseconds. */
export interface Sample extends Pick<Reading, 'source'> {
  id: string;
  percent: PlanWindow['used_percent'];
  time: number;
  due: number | null;
}

/** A reset that came after `from`, and no later than `to`. */
interface Span {
  from: number;
  to: number;
  /** Only a window's whole length has passed, which any old reading shows and which points nowhere. */
  isByAge?: boolean;
}

/** The samples of one window, earliest first. */
export function samplesOf(readings: Reading[], id: string): Sample[] {
  return readings
    .flatMap(({ windows, source, taken_at }) =>
      windows
        .filter((window) => window.id === id)
        .map(({ used_percent: percent, resets_at }) => {
          const due = resets_at === null ? null : Date.parse(resets_at);
          return { id, source, percent, time: Date.parse(taken_at), due };
        }),
    )
    .toSorted((a, b) => a.time - b.time);
}

/**
 * `wobble` is how far a reset time may move within one window. Displays round it, at worst to
 * "in 3 hr" or "in 2 days", while a real reset moves it by the window's whole length.
 */
function measuresOf({ id }: Sample): { length: number; wobble: number } {
  return id === 'five_hour' ? { length: 5 * HOUR, wobble: HOUR } : { length: 7 * DAY, wobble: DAY };
}

function wasReset(before: Sample, after: Sample): boolean {
  const { length, wobble } = measuresOf(before);
  if (after.time - before.time >= length) return true;
  if (before.percent !== null && after.percent !== null && after.percent < before.percent) {
    return true;
  }
  if (after.due === null) return before.due !== null && before.due <= after.time;
  if (before.due === null) {
    // The later window began after the earlier one was seen in use.
    return Boolean(before.percent) && after.due - length > before.time + wobble;
  }
  return Math.abs(after.due - before.due) > wobble || Math.max(before.due, after.due) <= after.time;
}

/** Announced resets that have come. One that a later sample still awaits was only rounded. */
export function announcedResets(samples: Sample[]): number[] {
  const end = samples.at(-1)?.time ?? 0;
  const latestFirst: number[] = [];
  for (const sample of samples.toReversed()) {
    const { due } = sample;
    const isKnown = (time: number): boolean =>
      due !== null && Math.abs(time - due) <= measuresOf(sample).wobble;
    if (due !== null && due > sample.time && !latestFirst.some(isKnown)) latestFirst.push(due);
  }
  return latestFirst.filter((due) => due <= end);
}

/** Of a run of equal samples, only the first and the last can show anything. */
function withoutRepeats(samples: Sample[]): Sample[] {
  const isSame = (a: Sample, b: Sample | undefined): boolean =>
    a.percent === b?.percent && a.due === b.due;
  return samples.filter(
    (one, at) => !isSame(one, samples[at - 1]) || !isSame(one, samples[at + 1]),
  );
}

/** Sources lag each other, so a fall from one to the next is no reset. */
function spansBetweenPairs(samples: Sample[]): Span[] {
  const bySource = Map.groupBy(samples, ({ source }) => (isOperators(source) ? 'own' : source));
  return [...bySource.values()].map(withoutRepeats).flatMap((own) =>
    own.flatMap((after, at) => {
      const before = own.findLast((one, index) => index < at && wasReset(one, after));
      if (!before) return [];
      const isByAge = after.time - before.time >= measuresOf(before).length;
      const { due } = before;
      return due !== null && due <= after.time
        ? { from: due - 1, to: due }
        : { from: before.time, to: after.time, isByAge };
    }),
  );
}

/**
 * The one rule. A reading proves a reset at the time that it announces, and any two readings can
 * prove one between them. Of two such spans that nest, the narrower says where the reset lies.
 */
function provenResets(samples: Sample[]): Span[] {
  const spans = [
    ...announcedResets(samples).map((due) => ({ from: due - 1, to: due })),
    ...spansBetweenPairs(samples),
  ];
  const narrowest: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.to - b.to || b.from - a.from))
    if (span.from > (narrowest.at(-1)?.from ?? -Infinity)) narrowest.push(span);
  return narrowest;
}

/** Whether a proven reset can lie between two samples, by their own word or that of any others. */
export function isResetBetween(before: Sample, after: Sample, samples: Sample[]): boolean {
  const known = samples.filter(({ time }) => time <= after.time);
  return (
    wasReset(before, after) ||
    provenResets(known).some(({ to, isByAge }) => to > before.time && !isByAge)
  );
}
