// The request logs of a live run's adapters, and the guard that watches them from outside.
import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { Stop } from '#shared/fault.ts';
import type { Notice } from '#shared/schemas.ts';
import type { Context } from '../../context.ts';
import type { GuardReport, ToGuard } from '../../programs/spend-guard.ts';
import type { LiveBackend } from '../../runtime/backend.ts';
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
  readonly #guard: ChildProcessByStdio<Writable, Readable, null>;
  readonly #cache = new PromptCache();
  readonly #adapters = new Set<ToGuard['adapters'][number]>();
  readonly #heartbeat = setInterval(() => this.#tellGuard(), HEARTBEAT_MS);

  private constructor(
    { packageRoot }: Context,
    { program, scratch }: LiveBackend,
    recorder: Recorder,
    limit: number,
  ) {
    this.#recorder = recorder;
    this.#folder = join(scratch.root, 'requests');
    this.#limit = limit;
    // As text, since a packaged console keeps its files in an archive that Node.js cannot read.
    const code = readFileSync(join(packageRoot, 'dist/programs/spend-guard.cjs'), 'utf8');
    // In a group of its own, which goes on when the console's is suspended.
    this.#guard = spawn('node', ['--input-type=commonjs', '--eval', code], {
      env: program.env,
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    this.#guard.stdin.on('error', () => {});
  }

  /** Resolves once the guard stands. */
  static async open(
    context: Context,
    backend: LiveBackend,
    recorder: Recorder,
    limit: number,
  ): Promise<LiveRequests> {
    const live = new LiveRequests(context, backend, recorder, limit);
    const reports = createInterface({ input: live.#guard.stdout });
    await new Promise<void>((resolve, reject) => {
      const fail = (): void => reject(new Stop('internal_error', 'The spend guard did not start'));
      live.#guard.on('error', fail).on('exit', fail);
      reports.on('line', (line) => {
        const code = line as GuardReport;
        if (code === 'ready') resolve();
        else recorder.stop({ code });
      });
    }).catch((error: unknown) => {
      live.close();
      throw error;
    });
    return live;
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
    this.#guard.stdin.end();
    const { isObserved, requests } = this.#recorder.ledger;
    if (!isObserved && requests.some(({ message }) => message))
      this.#recorder.append({ type: 'notice', notice: NO_LOG });
  }

  #tellGuard(): void {
    const remaining = this.#limit - this.#recorder.ledger.requests.length;
    const message: ToGuard = { remaining, adapters: [...this.#adapters] };
    this.#guard.stdin.write(`${JSON.stringify(message)}\n`);
  }
}
