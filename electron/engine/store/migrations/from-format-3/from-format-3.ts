import type { DatabaseSync } from 'node:sqlite';
import { migrateProbes } from './probes.ts';
import { migrateSearches } from './searches.ts';

export function migrateFromFormat3(sqlite: DatabaseSync): void {
  migrateSearches(sqlite);
  migrateProbes(sqlite);
}
