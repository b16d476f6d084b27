// Tells a job's processes from all the others on the machine.
import type { RunningProcess } from '../platform/system.ts';
import { MARK_VARIABLE } from './orders.ts';

/** A process shows no variables for a moment while it becomes another program. */
const DOUBT_MS = 200;

type Running = Map<number, RunningProcess>;

export class Family {
  readonly #members = new Set<number>();
  /** The process groups that members have led, for as long as a member is in them. */
  #groups = new Set<number>();
  /** These showed variables without the mark, or descend from one that did. */
  readonly #strangers = new Set<number>();
  /** These showed no variables, as the system's own shells never do on macOS. Their children can. */
  readonly #hidden = new Map<number, { commandLine: string; since: number }>();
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

  async among(processes: RunningProcess[], mark: string): Promise<RunningProcess[]> {
    const running = new Map(processes.map((one) => [one.pid, one]));
    // The system gives an ended process's id to a new one.
    for (const known of [this.#members, this.#strangers, this.#hidden, this.#older]) {
      for (const pid of known.keys()) if (!running.has(pid)) known.delete(pid);
    }
    const visited = new Set<number>();
    for (const one of processes) await this.#place(one, running, mark, visited);

    const members = processes.filter(({ pid }) => this.#members.has(pid));
    const groups = members.map((member) => member.group());
    this.#groups = new Set(groups.filter((id) => this.#members.has(id) || this.#groups.has(id)));
    return members;
  }

  async #place(
    one: RunningProcess,
    running: Running,
    mark: string,
    visited: Set<number>,
  ): Promise<void> {
    const { pid } = one;
    const isPlaced = this.#members.has(pid) || this.#strangers.has(pid) || this.#older.has(pid);
    if (isPlaced || visited.has(pid)) return;
    visited.add(pid);
    const parent = running.get(one.parent());
    if (parent) await this.#place(parent, running, mark, visited);

    if (this.#groups.has(one.group()) || (parent && this.#members.has(parent.pid))) {
      this.#members.add(pid);
    } else if (parent && this.#strangers.has(parent.pid)) {
      // Reading variables is slow on macOS, so it is spared wherever it can be.
      this.#strangers.add(pid);
    } else {
      await this.#placeByVariables(one, mark);
    }
  }

  async #placeByVariables(one: RunningProcess, mark: string): Promise<void> {
    const commandLine = one.commandLine();
    const earlier = this.#hidden.get(one.pid);
    const since = earlier?.commandLine === commandLine ? earlier.since : Date.now();
    if (Date.now() - since > DOUBT_MS) return;
    const env = (await one.launch())?.env ?? {};
    if (env[MARK_VARIABLE] === mark) this.#members.add(one.pid);
    else if (Object.keys(env).length > 0) this.#strangers.add(one.pid);
    else this.#hidden.set(one.pid, { commandLine, since });
  }
}
