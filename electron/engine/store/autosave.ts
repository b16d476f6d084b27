import { setTimeout as sleep } from 'node:timers/promises';
import { Stop } from '#shared/messages/fault.ts';
import { LOCK_WAIT_MS, type Database } from './database.ts';

const BURST_MS = 25;
const RETRY_MS = 200;

/**
 * Saves work as it happens, and stops the work if it cannot: evidence would be lost. A locked
 * store is waited for between tasks, so that the spend guards go on running.
 */
export class Autosave {
  /** The work's signal, which a failed save also aborts. */
  readonly signal: AbortSignal;
  readonly #database: Database;
  readonly #write: () => void;
  readonly #failure = new AbortController();
  #pending: NodeJS.Timeout | undefined;
  #saving: Promise<void> | undefined;

  /** `write` runs in a transaction, and again if that fails. */
  constructor(database: Database, signal: AbortSignal, write: () => void) {
    this.signal = AbortSignal.any([signal, this.#failure.signal]);
    this.#database = database;
    this.#write = write;
  }

  /** Resolves once everything so far is stored. */
  readonly flush = (): Promise<void> => {
    clearTimeout(this.#pending);
    this.#pending = undefined;
    if (this.#saving) return this.#saving.then(this.flush);
    return (this.#saving = this.#save().finally(() => (this.#saving = undefined)));
  };

  /** Messages come in bursts; one save covers a burst. */
  readonly soon = (): void => {
    this.#pending ??= setTimeout(() => void this.flush().catch(() => {}), BURST_MS);
  };

  /** While an agent runs, nothing else in this process may wait for the store either. */
  async whileGuarding<T>(work: () => Promise<T>): Promise<T> {
    const waitAgain = this.#database.stopWaitingForLocks();
    return work().finally(waitAgain);
  }

  /** Runs after each save that held. */
  protected onSaved(): void {}

  async #save(): Promise<void> {
    for (let waited = 0; ; waited += RETRY_MS) {
      const waitAgain = this.#database.stopWaitingForLocks();
      try {
        this.#database.transaction(this.#write);
        this.onSaved();
        return;
      } catch (error) {
        const stop = error instanceof Stop ? error : new Stop('internal_error', String(error));
        if (stop.fault.code !== 'store_busy' || waited >= LOCK_WAIT_MS) {
          // On a full disk, this makes room for the last save.
          this.#database.releaseReserve();
          this.#failure.abort(stop);
          throw stop;
        }
      } finally {
        waitAgain();
      }
      await sleep(RETRY_MS);
    }
  }
}
