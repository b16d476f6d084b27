import { unique } from '../text.ts';
import { isOperators } from './describe.ts';
import type { Source, StoredReading } from './reading.ts';
import { wasReset, type Sample } from './reset.ts';

export interface Point {
  time: number;
  percent: number;
  source: Source;
}

/** One window over time. */
export interface Series {
  window: string;
  points: Point[];
  resets: number[];
}

/** When a reset happened: at its announced time if that fits, else by the later reading. */
function resetTimes(samples: Sample[]): number[] {
  return samples.flatMap((after, index) => {
    const before = samples[index - 1];
    if (!before || !wasReset(before, after)) return [];
    const due = before.resets_at;
    return Date.parse(due && due > before.taken_at && due < after.taken_at ? due : after.taken_at);
  });
}

export function seriesOf(readings: StoredReading[]): Series[] {
  const samples = readings
    .toSorted((a, b) => a.taken_at.localeCompare(b.taken_at))
    .flatMap(({ windows, taken_at, source }) =>
      windows.map((window) => ({ ...window, taken_at, source })),
    );

  return unique(samples.map(({ id }) => id))
    .toSorted()
    .map((window) => {
      const own = samples.filter(({ id }) => id === window);
      // Sources lag each other, so a fall from one to the next is no reset.
      const bySource = Map.groupBy(own, ({ source }) =>
        isOperators(source) ? 'operator' : source,
      );
      const minutes = [...bySource.values()]
        .flatMap(resetTimes)
        .map((time) => Math.round(time / 60_000));
      return {
        window,
        points: own.flatMap(({ used_percent, taken_at, source }) =>
          used_percent === null
            ? []
            : { time: Date.parse(taken_at), percent: used_percent, source },
        ),
        resets: unique(minutes).map((minute) => minute * 60_000),
      };
    });
}
