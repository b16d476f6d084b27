import { LIMITS } from '#shared/limits.ts';
import type { CaseLog } from '#shared/run/record.ts';
import { truncate } from '#shared/text.ts';

type Entry = CaseLog['entries'][number];

/** The last messages of a session, as already scrubbed. */
export class ProtocolLog {
  readonly entries: Entry[] = [];
  dropped = 0;
  readonly #start = performance.now();
  #streak = { title: '', length: 0 };

  /** Messages that have no body are counted rather than listed, while they are of one kind. */
  add(direction: Entry['direction'], title: string, body?: unknown): void {
    const last = this.entries.at(-1);
    if (last && !body && title === this.#streak.title) {
      this.#streak.length += 1;
      last.title = `${title} ×${this.#streak.length}`;
      return;
    }
    this.#streak = { title: body ? '' : title, length: 1 };
    this.entries.push({
      ms: Math.round(performance.now() - this.#start),
      direction,
      title,
      body: body ? truncate(JSON.stringify(body), LIMITS.errorCharacters) : '',
    });
    if (this.entries.length > LIMITS.logEntries) {
      this.entries.shift();
      this.dropped += 1;
    }
  }
}
