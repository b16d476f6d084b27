// The request logs of a live job's adapters. The guard is told how far they have been counted.
import { join } from 'node:path';
import type { Guard } from '../guard/guard.ts';
import { PromptCache } from '../simulator/cache.ts';
import { CountedLog, type RequestRecorder } from './counted-log.ts';
import { RequestLog } from './request-log.ts';

/** Claude Code does not wait for its logs to be written, so they may lag by one beat. */
const HEARTBEAT_MS = 1_000;

export class LiveRequests {
  readonly #guard: Guard;
  readonly #recorder: RequestRecorder;
  readonly #folder: string;
  readonly #limit: number;
  readonly #cache = new PromptCache();
  readonly #open = new Set<CountedLog>();
  readonly #heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS);

  constructor(guard: Guard, recorder: RequestRecorder, folder: string, limit: number) {
    this.#guard = guard;
    this.#recorder = recorder;
    this.#folder = folder;
    this.#limit = limit;
  }

  logFor(connection: number): CountedLog {
    const log = new RequestLog(join(this.#folder, String(connection)), connection, {
      prompts: this.#recorder.prompts,
      cache: this.#cache,
      onChange: () => {
        counted.onChange();
        this.#tellGuard();
      },
    });
    const counted = new CountedLog(log, connection, this.#recorder, () => {
      this.#open.delete(counted);
      this.#tellGuard();
    });
    this.#open.add(counted);
    this.#tellGuard();
    return counted;
  }

  close(): void {
    clearInterval(this.#heartbeat);
    for (const counted of this.#open) counted.close();
    const { isObserved, requests, stop } = this.#recorder.ledger;
    if (!isObserved && !stop && requests.some(({ message }) => message))
      this.#recorder.append({ type: 'notice', notice: { code: 'request_log_missing' } });
  }

  #beat(): void {
    for (const counted of this.#open) counted.beat();
    this.#tellGuard();
  }

  #tellGuard(): void {
    const { isObserved, running } = this.#recorder.ledger;
    // Until the log has shown one, the list holds prompts whose files the guard has yet to see.
    const remaining = this.#limit - (isObserved ? running.count : 0);
    const logs = [...this.#open].map(({ log: { folder, debugOffset } }) => ({
      folder,
      debugOffset,
    }));
    this.#guard.noteTally({ remaining, logs });
  }
}
