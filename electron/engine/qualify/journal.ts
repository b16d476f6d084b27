import type { Phase, Reading, StoredReading } from '#shared/plan-usage/reading.ts';
import { buildReport } from '#shared/report/build.ts';
import type { Report } from '#shared/report/schema.ts';
import type { CaseLog, Run } from '#shared/run/record.ts';
import { Autosave } from '../autosave.ts';
import { placeIn, type Placement } from '../store/readings.ts';
import type { Store } from '../store/store.ts';

export interface Watcher {
  signal: AbortSignal;
  onProgress?: (report: Report) => void;
}

/** A run in progress: its record, kept in step with the store and with whoever is watching. */
export class Journal extends Autosave {
  readonly run: Run;
  readonly #store: Store;
  readonly #onProgress: Watcher['onProgress'];
  readonly #readings: (Reading & Placement)[] = [];
  readonly #logs = new Map<number, () => CaseLog>();
  #stored: StoredReading[] = [];

  constructor(run: Run, store: Store, { signal, onProgress }: Watcher) {
    super(store.database, signal, () => this.#write());
    this.run = run;
    this.#store = store;
    this.#onProgress = onProgress;
  }

  addReading(reading: Reading | null, phase: Phase): void {
    if (reading) this.#readings.push({ ...reading, ...placeIn(this.run, phase) });
  }

  /** Notes that a case has moved on. Its log is only read when the save comes. */
  trackLog(position: number, read: () => CaseLog): void {
    this.#logs.set(position, read);
    this.soon();
  }

  /** From memory, so that the operator gets it even if the store has failed. */
  report(): Report {
    return buildReport(
      this.run,
      this.#readings.map((reading) => ({ id: 0, ...reading })),
    );
  }

  protected override onSaved(): void {
    this.#logs.clear();
    for (const [index, reading] of this.#stored.entries()) this.#readings[index] = reading;
    this.#onProgress?.(this.report());
  }

  #write(): void {
    const { runs, readings } = this.#store;
    // The readings refer to the run, and its summary to them.
    if (!runs.find(this.run.id)) runs.save(this.run);
    this.#stored = this.#readings.map((reading) => readings.save(reading));
    for (const [position, read] of this.#logs) runs.saveLog(this.run.id, position, read());
    runs.save(this.run);
  }
}
