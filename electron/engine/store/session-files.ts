// What audits have read of Claude Code's session files. It stays when Claude Code deletes them.
import { z } from 'zod';
import type { Span } from '#shared/audit/audit.ts';
import type { KeptFile } from '#shared/audit/session-file.ts';
import type { Database } from './database.ts';

export interface FileIdentity {
  /** Digests of its path and of each folder above it, as a path names the user. */
  places: string[];
  /** Its size and time, by which a change is seen. */
  state: string;
}

export class SessionFiles {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** By the digest of each path. */
  states(): Map<string, string> {
    return new Map(
      this.#database
        .rows('SELECT key, state FROM session_files')
        .map(({ key, state }) => [String(key), String(state)]),
    );
  }

  get(key: string): KeptFile | undefined {
    return this.#database.scrubbedDocuments(
      z.custom<KeptFile>(),
      'SELECT file FROM session_files WHERE key = ?',
      key,
    )[0];
  }

  save({ places, state }: FileIdentity, file: KeptFile): void {
    const times = file.requests.map(({ at }) => at ?? 0).sort((a, b) => a - b);

    this.#database.write(
      'INSERT OR REPLACE INTO session_files VALUES (?, ?, ?, ?, ?, ?)',
      places[0] ?? '',
      places.join(),
      state,
      times[0] ?? 0,
      times.at(-1) ?? 0,

      JSON.stringify(file),
    );
  }

  /** Those at or under one of `places` with requests in the span. An original comes before its copy. */
  *within(places: string[], { from, to }: Span): Generator<KeptFile> {
    const sql = `SELECT key FROM session_files
      WHERE last_at >= ? AND first_at < ?  AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(places, value))
      ORDER BY first_at, last_at, key`;
    for (const { key } of this.#database.rows(sql, from, to, JSON.stringify(places))) {
      const file = this.get(String(key));
      if (file) yield file;
    }
  }

  erase(): void {
    this.#database.write('DELETE FROM session_files');
  }
}
