import type { DatabaseSync } from 'node:sqlite';

export function migrateSearches(_sqlite: DatabaseSync): void {}
