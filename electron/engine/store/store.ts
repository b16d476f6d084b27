import { resolve } from 'node:path';
import { assess } from '#shared/report/build.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import type { TraceEvent } from '#shared/trace/events.ts';
import { Agents } from './agents.ts';
import { Database } from './database.ts';
import { Readings } from './readings.ts';
import { Requests } from './requests.ts';
import { ResourceLog } from './resources.ts';
import { RunSpecs } from './run-specs.ts';
import { Runs } from './runs.ts';
import { Searches } from './searches.ts';
import { SessionFiles } from './session-files.ts';

/** Everything that the console keeps. The window and the command line can share it at any time. */
export class Store {
  readonly database: Database;
  readonly readings: Readings;
  readonly runs: Runs;
  readonly requests: Requests;
  readonly runSpecs: RunSpecs;
  readonly searches: Searches;
  readonly sessionFiles: SessionFiles;
  readonly agents: Agents;
  readonly resources: ResourceLog;

  constructor(folder: string, home: string) {
    this.database = new Database(resolve(folder));
    this.readings = new Readings(this.database);
    this.runs = new Runs(this.database, this.readings);
    this.requests = new Requests(this.database);
    this.runSpecs = new RunSpecs(this.database);
    this.searches = new Searches(this.database);
    this.sessionFiles = new SessionFiles(this.database, this.requests);
    this.agents = new Agents(this.database, this.runs);
    this.resources = new ResourceLog(this.database, home);
  }

  /** Closes the runs and searches of consoles that died, and removes what those left on disk. */
  recover(): void {
    try {
      this.resources.recover((id) => {
        this.#interruptRun(id);
        this.#interruptSearch(id);
      });
    } catch {
      // A store that cannot be used says so to whoever needs it next.
    }
  }

  /** Writes a finished run's requests anew, from its trace. It belongs in a transaction. */
  judgeRun(id: string): void {
    const run = this.runs.get(id);
    const ledger = Ledger.of(this.runs.trace(id));
    this.requests.replaceOfRun(run, ledger, assess(run, ledger).judged);
  }

  #interruptSearch(id: string): void {
    const search = this.searches.find(id);
    if (search?.ended_at !== null) return;
    this.searches.update({ ...search, ended_at: new Date().toISOString() });
  }

  #interruptRun(id: string): void {
    const run = this.runs.find(id);
    if (run?.ended_at !== null) return;
    // When it died is not known; its last event is the latest time that it is known to have lived.
    const at = this.runs.trace(id).at(-1)?.at ?? Date.parse(run.started_at);
    const stopped: TraceEvent = { type: 'stopped', fault: { code: 'interrupted' }, at };
    this.database.transaction(() => {
      this.runs.append(id, JSON.stringify([stopped]));
      this.runs.update({ ...run, ended_at: new Date(at).toISOString() });
      this.judgeRun(id);
    });
  }
}
