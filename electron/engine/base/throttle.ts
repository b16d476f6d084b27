/** Work that takes less than this is done whenever it is asked for. */
const QUICK_MS = 10;
/** Slower work waits so many times its own length, and so takes a twentieth of the time at most. */
const SPACING = 20;

/** Does work whose cost grows as often as it is asked to, as long as that stays cheap. */
export class Throttle {
  readonly #work: () => void;
  #notBefore = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(work: () => void) {
    this.#work = work;
  }

  soon(): void {
    this.cancel();
    const wait = this.#notBefore - performance.now();
    if (wait > 0) this.#timer = setTimeout(() => this.now(), wait);
    else this.now();
  }

  now(): void {
    this.cancel();
    const start = performance.now();
    this.#work();
    const end = performance.now();
    this.#notBefore = end - start < QUICK_MS ? 0 : end + SPACING * (end - start);
  }

  cancel(): void {
    clearTimeout(this.#timer);
  }
}
