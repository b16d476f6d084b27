import type { Phase, Reading, StoredReading } from '#shared/plan-usage/reading.ts';
import { buildReport } from '#shared/report/build.ts';
import type { Report } from '#shared/report/schema.ts';
import type { CaseLog, Run } from '#shared/run/record.ts';
import { Autosave } from '../autosave.ts';
import { placeIn } from '../store/readings.ts';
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
  readonly #readings: StoredReading[] = [];
  #unsavedLog: { position: number; read: () => CaseLog } | undefined;

  constructor(run: Run, store: Store, { signal, onProgress }: Watcher) {
    super(signal, () => this.#save());
    this.run = run;
    this.#store = store;
    this.#onProgress = onProgress;
  }

  addReading(reading: Reading | null, phase: Phase): void {
    if (!reading) return;
    const placed = { ...reading, ...placeIn(this.run, phase) };
    this.attempt(() => this.#readings.push(this.#store.readings.save(placed)));
  }

  /** Notes that a case has moved on. Its log is only read when the save comes. */
  trackLog(position: number, read: () => CaseLog): void {
    this.#unsavedLog = { position, read };
    this.soon();
  }

  /** From memory, so that the operator gets it even if the store has failed. */
  report(): Report {
    return buildReport(this.run, this.#readings);
  }

  #save(): void {
    const { runs, database } = this.#store;
    const log = this.#unsavedLog;
    this.#unsavedLog = undefined;
    const report = database.transaction(() => {
      if (log) runs.saveLog(this.run.id, log.position, log.read());
      return runs.save(this.run);
    });
    this.#onProgress?.(report);
  }
}
