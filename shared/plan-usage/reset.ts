// The resets that readings prove, alone or together.
import { DAY, HOUR } from '../time.ts';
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
function announcedResets(samples: Sample[]): number[] {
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

/** Sources lag each other, so a fall from one to the next is no reset. */
function resetSpans(samples: Sample[]): Span[] {
  const bySource = Map.groupBy(samples, ({ source }) => (isOperators(source) ? 'own' : source));
  return [...bySource.values()].flatMap((own) => {
    const known = own.filter(({ percent }) => percent !== null);
    return [own, known].flatMap((series) =>
      series.flatMap((after, index) => {
        const before = series[index - 1];
        if (!before || !wasReset(before, after)) return [];
        // The runtime's query can show an hour-old window, whose reset came before it was asked.
        return { from: before.time - (before.source === 'runtime' ? HOUR : 0), to: after.time };
      }),
    );
  });
}

/** Whether a reset lies between two samples, by their own word or that of any of the others. */
export function isResetBetween(before: Sample, after: Sample, samples: Sample[]): boolean {
  const known = samples.filter(({ time }) => time <= after.time);
  return (
    wasReset(before, after) ||
    announcedResets(known).some((time) => time > before.time) ||
    resetSpans(known).some(({ from }) => from >= before.time)
  );
}

/** Each reset once: at its announced time if there is one, else by the reading that shows it. */
export function resetTimes(samples: Sample[]): number[] {
  const times = announcedResets(samples);
  for (const { from, to } of resetSpans(samples).toSorted((a, b) => a.to - b.to)) {
    if (!times.some((time) => time > from && time <= to)) times.push(to);
  }
  return times.toSorted((a, b) => a - b);
}
