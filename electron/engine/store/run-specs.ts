import { z } from 'zod';
import { commandLineOf, type WatchSpec } from '#shared/trials/spec.ts';
import type { Database } from './database.ts';

/** The spec of each watch, which is deleted with its run. */
export class RunSpecs {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  add(run: string, spec: WatchSpec): void {
    this.#database.write('INSERT INTO run_specs VALUES (?, ?)', run, JSON.stringify(spec));
  }

  find(run: string): WatchSpec | undefined {
    const sql = 'SELECT spec FROM run_specs WHERE run = ?';
    return this.#database.documents(z.custom<WatchSpec>(), sql, run)[0];
  }

  /** Scrubbed. Null unless the run is a watch of a command, and has a spec. */
  commandLine(run: string): string | null {
    return commandLineOf(this.find(run));
  }
}
