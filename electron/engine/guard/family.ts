// Tells a job's processes from all the others on the machine.
import type { RunningProcess } from '../platform/system.ts';
import { MARK_VARIABLE } from './orders.ts';

/** A process shows no variables for a moment while it becomes another program. */
const DOUBT_MS = 200;

export class Family {
  readonly #members = new Set<number>();
  readonly #strangers = new Set<number>();
  /** When each process was first seen without variables. */
  readonly #doubted = new Map<number, number>();
  /** These were running before the job. One of them adopts each orphan. */
  readonly #older: Set<number>;

  constructor(before: RunningProcess[]) {
    this.#older = new Set(before.map(({ pid }) => pid));
  }

  /** For the processes that the console has started itself. */
  adopt(pids: number[]): void {
    if (pids.every((pid) => this.#members.has(pid))) return;
    for (const pid of pids) this.#members.add(pid);
    // Their children may have been seen before the console's word came.
    this.#strangers.clear();
  }

  async among(running: RunningProcess[], mark: string): Promise<RunningProcess[]> {
    const byId = new Map(running.map((one) => [one.pid, one]));
    // The system gives an ended process's id to a new one.
    for (const known of [this.#members, this.#strangers, this.#doubted, this.#older]) {
      for (const pid of known.keys()) if (!byId.has(pid)) known.delete(pid);
    }
    for (const one of running) await this.#place(one, byId, mark);
    return running.filter(({ pid }) => this.#members.has(pid));
  }

  async #place(
    one: RunningProcess,
    byId: Map<number, RunningProcess>,
    mark: string,
  ): Promise<void> {
    const { pid } = one;
    if (this.#members.has(pid) || this.#strangers.has(pid) || this.#older.has(pid)) return;
    this.#strangers.add(pid);
    const parent = byId.get(one.parent());
    if (parent) await this.#place(parent, byId, mark);
    if (parent && this.#members.has(parent.pid)) {
      this.#members.add(pid);
      return;
    }
    // Reading variables is slow on macOS, and only an orphan needs it.
    if (parent && this.#strangers.has(parent.pid)) return;
    const env = (await one.launch())?.env ?? {};
    if (env[MARK_VARIABLE] === mark) this.#members.add(pid);
    if (Object.keys(env).length > 0) return;
    const since = this.#doubted.get(pid) ?? Date.now();
    this.#doubted.set(pid, since);
    if (Date.now() - since < DOUBT_MS) this.#strangers.delete(pid);
  }
}
