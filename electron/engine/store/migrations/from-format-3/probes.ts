import type { DatabaseSync } from 'node:sqlite';

export function migrateProbes(_sqlite: DatabaseSync): void {}
