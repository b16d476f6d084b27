import type { DatabaseSync } from 'node:sqlite';

const PRICES = ['cost_usd', 'read_usd', 'output_usd', 'long_context_usd', 'dearer_writes_usd'];

/** The rows get their prices when they are next judged, as their rules are outdated. */
export function migrateFromFormat4(sqlite: DatabaseSync): void {
  // A store that has just come from format 3 has no such table yet.
  if (!sqlite.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'requests'").get()) return;
  for (const column of PRICES) sqlite.exec(`ALTER TABLE requests ADD COLUMN ${column} INTEGER`);
  // Their parts have no prices either, which matters for a row that cannot be judged again.
  sqlite.exec(`UPDATE requests SET findings = (
    SELECT json_group_array(json_set(value, '$.usd', NULL)) FROM json_each(findings)
  ) WHERE findings IS NOT NULL`);
}
