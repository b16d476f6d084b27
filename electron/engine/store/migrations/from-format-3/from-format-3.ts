import type { DatabaseSync } from 'node:sqlite';
import { migrateProbes } from './probes.ts';
import { migrateSearches } from './searches.ts';
import { migrateSessionFiles } from './session-files.ts';

/** A run keeps the verdict that it was given, although later rules can give another. */
function keepVerdicts(sqlite: DatabaseSync): void {
  sqlite.exec(`
    UPDATE runs SET record = json_insert(record, '$.earlier_verdict', summary ->> 'verdict')
    WHERE iif(json_valid(record) AND json_valid(summary), summary ->> 'verdict' <> 'running', 0)`);
}

export function migrateFromFormat3(sqlite: DatabaseSync): void {
  // The old rows only repeated what the traces hold, from which the new ones are made.
  sqlite.exec(`
    DROP TABLE IF EXISTS requests;
    ALTER TABLE runs ADD COLUMN is_listed INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE runs ADD COLUMN rules TEXT`);
  keepVerdicts(sqlite);
  migrateSessionFiles(sqlite);
  migrateSearches(sqlite);
  migrateProbes(sqlite);
}
