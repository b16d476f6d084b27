import { z } from 'zod';
import { InputError } from '#shared/base/input.ts';
import type { Search } from '#shared/trials/search.ts';
import type { Spec } from '#shared/trials/spec.ts';
import { hasTable, inEachCopy } from './copies.ts';
import { storing, type Database } from './database.ts';

const searchSchema = z.custom<Search>();

/** Sweeps, bisects and mends, as far as they have got. Their trials are runs of their own. */
export class Searches {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  add(search: Search, spec: Spec): void {
    this.#database.write(
      'INSERT INTO trial_searches VALUES (?, ?, ?)',
      search.id,
      JSON.stringify(search),
      JSON.stringify(spec),
    );
  }

  /** A search that was deleted while it ran stays deleted. */
  update(search: Search): void {
    const sql = 'UPDATE trial_searches SET search = ? WHERE id = ?';
    this.#database.write(sql, JSON.stringify(search), search.id);
  }

  find(id: string): Search | undefined {
    return this.#select('WHERE id = ?', id)[0];
  }

  get(id: string): Search {
    const search = this.find(id);
    if (!search) throw new InputError('That search has been deleted.');
    return search;
  }

  /** Newest first. */
  list(): Search[] {
    return this.#select('');
  }

  /** Newest first. */
  withSpec(spec: Spec): Search[] {
    return this.#select('WHERE spec = ?', JSON.stringify(spec));
  }

  specOf(id: string): Spec | undefined {
    const sql = 'SELECT spec FROM trial_searches WHERE id = ? AND spec IS NOT NULL';
    return this.#database.documents(z.custom<Spec>(), sql, id)[0];
  }

  delete(id: string): void {
    this.#erase('id = ?', id);
  }

  /** A search repeats the figures of its runs, so it goes with any of them. */
  deleteWithRun(run: string): void {
    this.#erase('instr(search, ?)', `"run":"${run}"`);
  }

  #select(condition: string, ...values: string[]): Search[] {
    const sql = `SELECT search FROM trial_searches ${condition} ORDER BY rowid DESC`;
    return this.#database.documents(searchSchema, sql, ...values);
  }

  /** A copy that a migration left has the table under an earlier name, or has none. */
  #erase(condition: string, value: string): void {
    this.#database.write(`DELETE FROM trial_searches WHERE ${condition}`, value);
    storing(() =>
      inEachCopy(this.#database.folder, (copy) => {
        for (const table of ['searches', 'trial_searches'].filter((name) => hasTable(copy, name)))
          copy.prepare(`DELETE FROM ${table} WHERE ${condition}`).run(value);
      }),
    );
  }
}
