// The request logs of a live run's adapters, and the guard that watches them from outside.
import { join } from 'node:path';
import type { Notice } from '#shared/schemas.ts';
import { startGuard, type Guard } from '../../platform/guard.ts';
import type { GuardReport, ToGuard } from '../../programs/spend-guard.ts';
import type { Stage } from '../../runtime/stage.ts';
import { PromptCache } from '../../simulator/cache.ts';
import { Recorder } from '../../trace/recorder.ts';
import { RequestLog } from './request-log.ts';

const HEARTBEAT_MS = 250;

const NO_LOG: Notice = {
  code: 'request_log_missing',
  message:
    'This runtime wrote no log of its requests, so they are judged and counted from its stream. That shows no prompt, and no title or suggestion.',
};

export interface GuardedLog {
  log: RequestLog;
  /** `onChange` follows each new request, so that the gate can judge it. */
  guard: (leader: number | undefined, onChange: () => void) => void;
  close: () => void;
}

export class LiveRequests {
  readonly #recorder: Recorder;
  readonly #folder: string;
  readonly #limit: number;
  readonly #guard: Guard<ToGuard>;
  readonly #cache = new PromptCache();
  readonly #adapters = new Set<ToGuard['adapters'][number]>();
  readonly #heartbeat = setInterval(() => this.#tellGuard(), HEARTBEAT_MS);

  private constructor(
    guard: Guard<ToGuard>,
    { scratch }: Stage,
    recorder: Recorder,
    limit: number,
  ) {
    this.#guard = guard;
    this.#recorder = recorder;
    this.#folder = join(scratch.root, 'requests');
    this.#limit = limit;
  }

  static async open(stage: Stage, recorder: Recorder, limit: number): Promise<LiveRequests> {
    const guard = await startGuard<ToGuard>(stage.context, 'spend-guard', (code) =>
      recorder.stop({ code: code as GuardReport }),
    );
    return new LiveRequests(guard, stage, recorder, limit);
  }

  logFor(connection: number): GuardedLog {
    let afterChange = (): void => {};
    const onChange = (): void => {
      afterChange();
      this.#tellGuard();
    };
    const log = new RequestLog(join(this.#folder, String(connection)), connection, {
      prompts: this.#recorder.prompts,
      cache: this.#cache,
      onChange,
    });
    const adapter = { leader: 0, folder: log.folder };
    return {
      log,
      guard: (leader, listener) => {
        afterChange = listener;
        if (leader) this.#adapters.add(Object.assign(adapter, { leader }));
        this.#tellGuard();
      },
      close: () => {
        this.#adapters.delete(adapter);
        log.close();
        this.#tellGuard();
      },
    };
  }

  close(): void {
    clearInterval(this.#heartbeat);
    void this.#guard.close();
    const { isObserved, requests } = this.#recorder.ledger;
    if (!isObserved && requests.some(({ message }) => message))
      this.#recorder.append({ type: 'notice', notice: NO_LOG });
  }

  #tellGuard(): void {
    const { isObserved, requests } = this.#recorder.ledger;
    // Until the log has shown one, the list holds prompts whose files the guard has yet to see.
    const remaining = this.#limit - (isObserved ? requests.length : 0);
    this.#guard.send({ remaining, adapters: [...this.#adapters] });
  }
}
