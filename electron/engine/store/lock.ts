import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { SQLITE_BUSY, sqliteCode, storing } from './database.ts';
import { openSqlite } from './sqlite.ts';

/**
 * Takes a lock that the operating system drops when its process dies, so that none is ever stale.
 * Returns the way to release it, or null if it is held.
 */
export function tryLock(
  path: string,
  kind: 'exclusive' | 'shared' = 'exclusive',
): (() => void) | null {
  return storing(() => {
    mkdirSync(dirname(path), { recursive: true });
    const holder = openSqlite(path);
    try {
      const take = kind === 'shared' ? 'BEGIN; SELECT 1 FROM sqlite_schema' : 'BEGIN EXCLUSIVE';
      holder.exec(`PRAGMA journal_mode = MEMORY; ${take}`);
      return () => holder.close();
    } catch (error) {
      holder.close();
      if (sqliteCode(error) === SQLITE_BUSY) return null;
      throw error;
    }
  });
}
