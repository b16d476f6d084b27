import { z } from 'zod';
import type { SearchResult, StoredSearch } from '#shared/trials/searches.ts';
import { randomId } from '../base/digest.ts';
import type { Database } from './database.ts';

/** Finished sweeps, bisects and mends. Their rehearsals are runs of their own. */
export class Searches {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  save(result: SearchResult): void {
    const search: StoredSearch = { ...result, id: randomId(), ended_at: new Date().toISOString() };
    this.#database.write('INSERT INTO searches VALUES (?, ?)', search.id, JSON.stringify(search));
  }

  /** Newest first. */
  list(): StoredSearch[] {
    return this.#database.documents(
      z.custom<StoredSearch>(),
      'SELECT search FROM searches ORDER BY rowid DESC',
    );
  }

  delete(id: string): void {
    this.#database.write('DELETE FROM searches WHERE id = ?', id);
  }

  /** A search repeats the figures of its runs, so it goes with any of them. */
  deleteWithRun(run: string): void {
    this.#database.write('DELETE FROM searches WHERE instr(search, ?)', `"run":"${run}"`);
  }
}
