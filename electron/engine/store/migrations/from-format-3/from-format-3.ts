import type { DatabaseSync } from 'node:sqlite';
import { migrateProbes } from './probes.ts';
import { migrateSearches } from './searches.ts';
import { migrateSessionFiles } from './session-files.ts';

export function migrateFromFormat3(sqlite: DatabaseSync): void {
  // The old rows only repeated what the traces hold, from which the new ones are made.
  sqlite.exec(`
    DROP TABLE IF EXISTS requests;
    ALTER TABLE runs ADD COLUMN is_listed INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE runs ADD COLUMN rules TEXT`);
  migrateSessionFiles(sqlite);
  migrateSearches(sqlite);
  migrateProbes(sqlite);
}
