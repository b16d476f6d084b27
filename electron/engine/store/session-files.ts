// What has been read of Claude Code's session files. It stays when Claude Code deletes them.
import { RULES_VERSION } from '#shared/cache/rules-version.ts';
import { hasTable, inEachCopy } from './copies.ts';
import { storing, type Database } from './database.ts';
import type { Requests } from './requests.ts';

export interface FileIdentity {
  /** Digests of its path and of each folder above it, as a path names the user. */
  places: string[];
  /** It changes when the file has to be read again. */
  state: string;
}

/** What today's rules make of one session file by itself. */
export interface FileJudgement {
  /** What it refers to and lacks, and what it has that another file may refer to: ids, with spaces between. */
  needs: string;
  offers: string;
  /** From `packRows`. */
  rows: string;
}

export interface FileReading extends FileJudgement {
  /** A digest of its working folder, and that folder's name. */
  project: string;
  project_name: string;
  damaged_lines: number;
  /** Its requests can be judged again from these. */
  facts: Uint8Array;
}

export interface StoredFile {
  id: number;
  needs: string[];
  /** Whether its requests were held against the other files' since it last changed. */
  isLinked: boolean;
  isOutdated: boolean;
}

function wordsIn(text: unknown): string[] {
  return text ? (text as string).split(' ') : [];
}

export class SessionFiles {
  readonly #database: Database;
  readonly #requests: Requests;

  constructor(database: Database, requests: Requests) {
    this.#database = database;
    this.#requests = requests;
  }

  /** By the digest of each path. */
  states(): Map<string, { id: number; state: string }> {
    const rows = this.#database.rows('SELECT key, id, state FROM session_files');
    return new Map(
      rows.map(({ key, id, state }) => [String(key), { id: Number(id), state: String(state) }]),
    );
  }

  count(): number {
    return Number(this.#database.rows('SELECT count(*) AS files FROM session_files')[0]?.files);
  }

  list(): StoredFile[] {
    return this.#database
      .rows('SELECT id, needs, is_linked, rules FROM session_files')
      .map((row) => ({
        id: Number(row.id),
        needs: wordsIn(row.needs),
        isLinked: row.is_linked === 1,
        isOutdated: row.rules !== RULES_VERSION,
      }));
  }

  facts(id: number): Uint8Array {
    const [row] = this.#database.rows('SELECT facts FROM session_facts WHERE file = ?', id);
    return row?.facts as Uint8Array;
  }

  offers(id: number): string[] {
    return wordsIn(
      this.#database.rows('SELECT offers FROM session_files WHERE id = ?', id)[0]?.offers,
    );
  }

  /** In the files at or under one of `places` that have a request since then, or none at all. */
  damagedLines(places: string[], from: number): number {
    const sql = `SELECT total(damaged_lines) AS lines FROM session_files
      WHERE damaged_lines > 0 AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(places, value))
        AND (SELECT coalesce(max(at), 0) FROM requests WHERE file = id) >= ?`;
    return Number(this.#database.rows(sql, JSON.stringify(places), from)[0]?.lines);
  }

  save({ places, state }: FileIdentity, reading: FileReading): void {
    const [row] = this.#database.write(
      `INSERT INTO session_files (key, places, state, project, project_name, damaged_lines)
       VALUES (?1, ?2, ?3, ?4, ?5, ?6)
       ON CONFLICT (key) DO UPDATE SET state = ?3, project = ?4, project_name = ?5, damaged_lines = ?6
       RETURNING id`,
      places[0] ?? '',
      places.join(),
      state,
      reading.project,
      reading.project_name,
      reading.damaged_lines,
    );
    const id = Number(row?.id);
    this.#database.write('INSERT OR REPLACE INTO session_facts VALUES (?, ?)', id, reading.facts);
    this.saveJudgement(id, reading);
  }

  saveJudgement(id: number, { needs, offers, rows }: FileJudgement): void {
    const sql =
      'UPDATE session_files SET rules = ?, is_linked = 0, needs = ?, offers = ? WHERE id = ?';
    this.#database.write(sql, RULES_VERSION, needs, offers, id);
    this.#requests.replaceOfFile(id, rows);
  }

  markAllLinked(): void {
    this.#database.write('UPDATE session_files SET is_linked = 1 WHERE NOT is_linked');
  }

  erase(): void {
    this.#database.write('DELETE FROM session_files');
    storing(() =>
      inEachCopy(this.#database.folder, (copy) => {
        if (hasTable(copy, 'session_files')) copy.exec('DELETE FROM session_files');
      }),
    );
  }
}
