// The console's end of a job's guard: a small program that follows every process that the job starts.
import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { addAbortListener, setMaxListeners } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { Stop, type Fault } from '#shared/messages/fault.ts';
import { stopOf, type Context } from '../context/context.ts';
import { randomId } from '../base/digest.ts';
import { Child, type Program } from '../platform/child.ts';
import type { Environment } from '../platform/system.ts';
import { programText } from '../context/program-text.ts';
import { nodeOf } from '../runtime/adapter.ts';
import { basicEnvironment } from '../runtime/environment.ts';
import { MARK_VARIABLE, type GuardReport, type Orders, type Rule, type Tally } from './orders.ts';

export class Guard {
  readonly #tripping = new AbortController();
  readonly #tripped = this.#tripping.signal;
  readonly #program: ChildProcessByStdio<Writable, Readable, null>;
  readonly #orders: Orders;
  readonly #ready = Promise.withResolvers<void>();
  readonly #gone = Promise.withResolvers<void>();

  private constructor(context: Context, rule: Rule) {
    this.#orders = { mark: randomId(), rule, children: [] };
    setMaxListeners(0, this.#tripped);
    // It has a group of its own, which goes on when the console's is suspended or killed.
    this.#program = spawn(
      nodeOf(context),
      ['--input-type=commonjs', '--eval', programText(context, 'guard')],
      {
        // Without a UTF-8 locale, ps on macOS garbles every path that is not ASCII.
        env: { ...basicEnvironment(context.env), LC_ALL: 'en_US.UTF-8' },
        detached: true,
        windowsHide: true,
        stdio: ['pipe', 'pipe', 'ignore'],
      },
    );
    const { stdin, stdout } = this.#program;
    stdin.on('error', () => {});
    createInterface({ input: stdout }).on('line', (line) => {
      const report = JSON.parse(line) as GuardReport;
      if (report === 'ready') this.#ready.resolve();
      else this.#trip(report);
    });
    this.#program.on('error', () => this.#onGone()).on('close', () => this.#onGone());
  }

  static async start(context: Context, rule: Rule, onTrip: (fault: Fault) => void): Promise<Guard> {
    const guard = new Guard(context, rule);
    await guard.#ready.promise;
    guard.onTrip(onTrip);
    guard.#send();
    return guard;
  }

  /** For once the guard has ended the job's Claude Codes, or is gone itself. */
  onTrip(listener: (fault: Fault) => void): Disposable {
    return addAbortListener(this.#tripped, () => listener(stopOf(this.#tripped).fault));
  }

  /** The environment for a program of the job's. */
  marked(env: Environment): Environment {
    // The guard knows a hook's Claude Code by CLAUDECODE, which the console can have inherited.
    // An inherited entry point would hide whether the client uses the Agent SDK.
    const { CLAUDECODE: _, CLAUDE_CODE_ENTRYPOINT: __, ...rest } = env;
    return { ...rest, [MARK_VARIABLE]: this.#orders.mark };
  }

  startChild(program: Program, onStderr?: (text: string) => void): Child {
    this.#tripped.throwIfAborted();
    const child = new Child({ ...program, env: this.marked(program.env) }, onStderr);
    const { pid } = child;
    if (pid === undefined) return child;
    const listening = this.onTrip(() => void child.end(0));
    this.#send({ children: [...this.#orders.children, pid] });
    void child.exit.then(() => {
      listening[Symbol.dispose]();
      this.#send({ children: this.#orders.children.filter((other) => other !== pid) });
    });
    return child;
  }

  /** Undefined once the client has ended, as its id can then become another program's. */
  followClient(client: number | undefined): void {
    this.#send({ client });
  }

  amendRule(rule: Rule): void {
    this.#send({ rule });
  }

  noteTally(tally: Tally): void {
    this.#send({ tally });
  }

  /** Its input ends, as it would if the console died. Resolves once nothing of the job is running. */
  close(): Promise<void> {
    this.#program.stdin.end();
    return this.#gone.promise;
  }

  #send(change: Partial<Orders> = {}): void {
    Object.assign(this.#orders, change);
    this.#program.stdin.write(`${JSON.stringify(this.#orders)}\n`);
  }

  #trip({ code, detail, advice }: Fault): void {
    const stop = new Stop(code, detail, advice);
    this.#ready.reject(stop);
    this.#tripping.abort(stop);
  }

  #onGone(): void {
    if (!this.#program.stdin.writableEnded)
      this.#trip({
        code: 'internal_error',
        detail: 'The process that supervises Claude Code exited before the job had finished',
      });
    this.#gone.resolve();
  }
}
