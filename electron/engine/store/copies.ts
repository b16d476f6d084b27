// A migration leaves a copy of the store as it was. What is erased has to go from there too.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { makePrivate, openSqlite } from './sqlite.ts';

const COPY = /^store\.format-\d+\.sqlite$/;

export function copyName(format: number): string {
  return `store.format-${format}.sqlite`;
}

export function inEachCopy(folder: string, change: (copy: DatabaseSync) => void): void {
  for (const name of readdirSync(folder).filter((one) => COPY.test(one))) {
    makePrivate(join(folder, name));
    const copy = openSqlite(join(folder, name));
    try {
      copy.exec('PRAGMA secure_delete = ON');
      change(copy);
    } finally {
      copy.close();
    }
  }
}

export function hasTable(sqlite: DatabaseSync, name: string): boolean {
  return sqlite.prepare('SELECT 1 FROM sqlite_schema WHERE name = ?').get(name) !== undefined;
}
