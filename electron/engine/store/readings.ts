import { unique } from '#shared/base/collections.ts';
import { InputError } from '#shared/base/input.ts';
import {
  storedReadingSchema,
  type Phase,
  type Reading,
  type StoredReading,
} from '#shared/plan-usage/reading.ts';
import { CASES } from '#shared/procedure/cases.ts';
import type { RunRecord } from '#shared/run/record.ts';
import type { Database } from './database.ts';

/** Where a reading belongs. With an id, it takes the place of that one. */
export type Placement = Omit<StoredReading, keyof Reading | 'id'> & {
  id?: number;
  taken_at?: string;
};

const newReadingSchema = storedReadingSchema.omit({ id: true });

export const STANDALONE: Placement = { run: null, phase: null, model: null, cache_policies: [] };

export const BEFORE_NEXT_RUN: Placement = { ...STANDALONE, phase: 'before' };

export function placeIn(run: RunRecord, phase: Phase): Placement {
  if (run.kind !== 'procedure') return { ...STANDALONE, run: run.id, phase };
  const cache_policies = unique(run.cases.map((id) => CASES[id].policy));
  return { run: run.id, phase, model: run.options.model, cache_policies };
}

function sameness({ source, taken_at, windows }: Reading): string {
  return JSON.stringify([source, taken_at, windows]);
}

export class Readings {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  save({ id, ...given }: Reading & Placement): StoredReading {
    // The schema drops any other field, such as the rows that a paste left out.
    const reading = newReadingSchema.parse(given);
    const [row] = this.#database.write(
      'INSERT OR REPLACE INTO readings VALUES (?, ?, ?) RETURNING id',
      id ?? null,
      reading.run,
      JSON.stringify(reading),
    );
    return { ...reading, id: Number(row?.id) };
  }

  find(id: number): StoredReading | undefined {
    return this.#select('id = ?', id)[0];
  }

  get(id: number): StoredReading {
    const reading = this.find(id);
    if (!reading) throw new InputError(`There is no reading ${id}.`);
    return reading;
  }

  /** The reading first, then its copies. A run that follows a blocked one gets such a copy. */
  withCopies(reading: StoredReading): StoredReading[] {
    const others = this.#select(
      "reading ->> 'taken_at' = ? AND id != ?",
      reading.taken_at,
      reading.id,
    );
    return [
      reading,
      ...others.filter(
        (one) =>
          one.phase === 'before' &&
          reading.phase === 'before' &&
          sameness(one) === sameness(reading),
      ),
    ];
  }

  ofRun(id: string): StoredReading[] {
    return this.#select('run = ?', id);
  }

  /** Readings that belong to a rehearsal or a replay are practice, and are left out. */
  between(from: string, to = '9999'): StoredReading[] {
    const readings = this.#select(
      `reading ->> 'taken_at' BETWEEN ? AND ? AND
       (run IS NULL OR (SELECT summary ->> 'mode' FROM runs WHERE runs.id = run) = 'live')`,
      from,
      to,
    );
    // A run that is tried again has a copy of the blocked one's reading.
    return [...new Map(readings.map((reading) => [sameness(reading), reading])).values()];
  }

  /** The readings that were kept for the next run stay as readings by themselves. */
  stopWaiting(): void {
    for (const reading of this.#select("run IS NULL AND reading ->> 'phase' = 'before'"))
      this.save({ ...reading, ...STANDALONE });
  }

  delete(id: number): void {
    this.#database.erase('DELETE FROM readings WHERE id = ?', id);
  }

  #select(condition: string, ...values: (string | number)[]): StoredReading[] {
    return this.#database.documents(
      storedReadingSchema,
      `SELECT json_set(reading, '$.id', id) FROM readings WHERE ${condition}
       ORDER BY reading ->> 'taken_at', id`,
      ...values,
    );
  }
}
