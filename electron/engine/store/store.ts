import { resolve } from 'node:path';
import { Agents } from './agents.ts';
import { Database } from './database.ts';
import { Readings } from './readings.ts';
import { Runs } from './runs.ts';
import { WorkLog } from './work.ts';

/** Everything that the console keeps. The window and the command line can share it at any time. */
export class Store {
  readonly database: Database;
  readonly readings: Readings;
  readonly runs: Runs;
  readonly agents: Agents;
  readonly work: WorkLog;

  constructor(folder: string, home: string) {
    this.database = new Database(resolve(folder));
    this.readings = new Readings(this.database);
    this.runs = new Runs(this.database, this.readings);
    this.agents = new Agents(this.database);
    this.work = new WorkLog(this.database, home);
  }

  /** Closes the runs of consoles that died, and removes what those left on disk. */
  recover(): void {
    try {
      this.work.recover((id) => this.#interrupt(id));
    } catch {
      // A store that cannot be used says so to whoever needs it next.
    }
  }

  #interrupt(id: string): void {
    const run = this.runs.find(id);
    if (run?.ended_at !== null) return;
    // When it died is not known; the last prompt is the latest time that it is known to have lived.
    const turns = run.cases.flatMap(({ session }) => session?.turns ?? []);
    const ended_at = turns.at(-1)?.sent_at ?? run.started_at;
    this.runs.save({ ...run, ended_at, stop: { code: 'interrupted' } });
  }
}
