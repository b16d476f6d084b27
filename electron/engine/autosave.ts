import { Stop } from '#shared/reasons.ts';

const BURST_MS = 25;

/** Saves work as it happens, and stops the work if it cannot: evidence would be lost. */
export class Autosave {
  /** The work's signal, which a failed save also aborts. */
  readonly signal: AbortSignal;
  readonly #save: () => void;
  readonly #failure = new AbortController();
  #pending: NodeJS.Timeout | undefined;

  constructor(signal: AbortSignal, save: () => void) {
    this.signal = AbortSignal.any([signal, this.#failure.signal]);
    this.#save = save;
  }

  /** Throws if the save fails. */
  readonly now = (): void => {
    clearTimeout(this.#pending);
    this.#pending = undefined;
    this.#save();
  };

  /** Messages come in bursts; one save covers a burst. */
  readonly soon = (): void => {
    this.#pending ??= setTimeout(() => this.attempt(this.now), BURST_MS);
  };

  attempt(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.#failure.abort(
        error instanceof Stop ? error : new Stop('internal_error', String(error)),
      );
    }
  }
}
