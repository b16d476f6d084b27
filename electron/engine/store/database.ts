import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { DatabaseSync, SQLInputValue, SQLOutputValue, StatementSync } from 'node:sqlite';
import { Stop } from '#shared/messages/fault.ts';
import { messageOf, tryJson, type Parser } from '#shared/base/input.ts';
import { remove } from '../platform/remove.ts';
import { inEachCopy } from './copies.ts';
import { migrate } from './migrations/migrate.ts';
import { REQUEST_TABLES } from './request-tables.ts';
import { SEARCH_TABLES } from './search-tables.ts';
import { makePrivate, openSqlite } from './sqlite.ts';

export const FORMAT = 5;
const APPLICATION_ID = 0x41_43_50_51;
/** How long another program may keep the store locked. */
export const LOCK_WAIT_MS = 60_000;
/** Waiting for a lock blocks the thread, on which the spend guards run too. */
const SHORT_WAIT_MS = 20;
/** The index of messages is written in no order, and should fit. */
const CACHE_KB = 8_000;
export const SQLITE_BUSY = 5;
const SQLITE_DAMAGE = { error: 1, corrupt: 11, notADatabase: 26 };

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS runs (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    summary TEXT NOT NULL,
    record TEXT NOT NULL,
    is_listed INTEGER NOT NULL DEFAULT 1,
    rules TEXT
  );
  CREATE TABLE IF NOT EXISTS traces (
    position INTEGER PRIMARY KEY,
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    events TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS traces_by_run ON traces (run);
  ${REQUEST_TABLES}
  ${SEARCH_TABLES}
  CREATE TABLE IF NOT EXISTS readings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run TEXT REFERENCES runs (id) ON DELETE CASCADE,
    reading TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS readings_by_run ON readings (run);
  CREATE TABLE IF NOT EXISTS agents (key TEXT PRIMARY KEY, agent TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS work (id TEXT PRIMARY KEY, folders TEXT NOT NULL);
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT};
`;

export function sqliteCode(error: unknown): number {
  return Number((error as { errcode?: number }).errcode) & 0xff;
}

/** Gives any failure of the disk or of SQLite a reason code. */
export function storing<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof Stop) throw error;
    if (sqliteCode(error) === SQLITE_BUSY) throw new Stop('store_busy');
    const isDamage = Object.values(SQLITE_DAMAGE).includes(sqliteCode(error));
    throw new Stop(isDamage ? 'store_damaged' : 'store_unwritable', messageOf(error));
  }
}

function connect(folder: string, waitMs: number): DatabaseSync {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, 'store.sqlite');
  makePrivate(path);
  const sqlite = openSqlite(path);
  try {
    sqlite.exec(
      `PRAGMA busy_timeout = ${waitMs}; PRAGMA secure_delete = ON; PRAGMA cache_size = -${CACHE_KB}`,
    );
    const header = sqlite
      .prepare(
        `SELECT user_version AS format, application_id AS owner,
           (SELECT count(*) FROM sqlite_schema) AS tables
         FROM pragma_user_version, pragma_application_id`,
      )
      .get();
    const { format, owner, tables } = header ?? {};
    if (Number(format) > FORMAT)
      throw new Stop('store_too_new', `Its format version is ${Number(format)}`);
    if (tables === 0) sqlite.exec(`BEGIN IMMEDIATE; ${SCHEMA} COMMIT`);
    else if (owner !== APPLICATION_ID)
      throw new Stop('store_damaged', 'The file belongs to another program');
    else if (Number(format) < FORMAT) migrate(sqlite, Number(format), folder, SCHEMA);
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

export type Row = Record<string, SQLOutputValue>;

function firstText(row: Row): string {
  return String(Object.values(row)[0]);
}

function documentOf<T>(schema: Parser<T>, json: string): T {
  const document = tryJson(schema, json);
  if (document === null) throw new Stop('store_damaged', 'An entry cannot be read');
  return document;
}

/** The SQLite file. It is opened on first use, and checked whole before the first write. */
export class Database {
  readonly folder: string;
  #sqlite: DatabaseSync | undefined;
  #isChecked = false;
  #shortWaiters = 0;

  constructor(folder: string) {
    this.folder = folder;
  }

  rows(sql: string, ...values: SQLInputValue[]): Row[] {
    return storing(() => this.#prepare(sql).all(...values));
  }

  /** For a query whose one column holds JSON. */
  documents<T>(schema: Parser<T>, sql: string, ...values: SQLInputValue[]): T[] {
    return this.rows(sql, ...values).map((row) => documentOf(schema, firstText(row)));
  }

  write(sql: string, ...values: SQLInputValue[]): Row[] {
    if (!this.#isChecked && this.rows('PRAGMA quick_check(1)')[0]?.quick_check !== 'ok') {
      throw new Stop('store_damaged');
    }
    this.#isChecked = true;
    return this.rows(sql, ...values);
  }

  /** Runs one statement for each list of values. It belongs in a transaction. */
  writeEach(sql: string, lists: Iterable<SQLInputValue[]>): void {
    storing(() => {
      const statement = this.#prepare(sql);
      for (const values of lists) statement.run(...values);
    });
  }

  /** For a DELETE, which the copies that migrations left get too. */
  erase(sql: string, value: SQLInputValue): void {
    this.write(sql, value);
    storing(() => inEachCopy(this.folder, (copy) => copy.prepare(sql).run(value)));
  }

  transaction<T>(writes: () => T): T {
    // Exclusive, so that a reader in the way shows now and not after the writes.
    this.write('BEGIN EXCLUSIVE');
    try {
      const result = writes();
      this.rows('COMMIT');
      return result;
    } catch (error) {
      // Closing rolls back, unless SQLite already has.
      this.close();
      throw error;
    }
  }

  /** From now on, a locked store fails at once. Returns the way to go back to waiting. */
  stopWaitingForLocks(): () => void {
    const change = (step: number): void => {
      this.#shortWaiters += step;
      this.#sqlite?.exec(`PRAGMA busy_timeout = ${this.#waitMs()}`);
    };
    change(1);
    return () => change(-1);
  }

  /** Frees the space that was kept for saving a run on a full disk. */
  releaseReserve(): void {
    remove(this.reservePath);
  }

  get reservePath(): string {
    return join(this.folder, 'locks', 'space');
  }

  #prepare(sql: string): StatementSync {
    this.#sqlite ??= connect(this.folder, this.#waitMs());
    return this.#sqlite.prepare(sql);
  }

  #waitMs(): number {
    return this.#shortWaiters > 0 ? SHORT_WAIT_MS : LOCK_WAIT_MS;
  }

  close(): void {
    this.#sqlite?.close();
    this.#sqlite = undefined;
  }
}
