import { unique } from '../base/collections.ts';
import type { Source, StoredReading } from './reading.ts';
import { announcedResets, samplesOf } from './reset.ts';

export interface Point {
  time: number;
  percent: number;
  source: Source;
}

/** One window over time. */
export interface Series {
  window: string;
  points: Point[];
  /** Only those that a reading announced, as the time of any other is not known. */
  resets: number[];
}

export function seriesOf(readings: StoredReading[]): Series[] {
  const ids = unique(readings.flatMap(({ windows }) => windows.map(({ id }) => id)));
  return ids.toSorted().map((window) => {
    const samples = samplesOf(readings, window);
    return {
      window,
      points: samples.flatMap(({ time, percent, source }) =>
        percent === null ? [] : { time, percent, source },
      ),
      resets: announcedResets(samples),
    };
  });
}
