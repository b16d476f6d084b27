// Brings a store of an earlier format up to date, and keeps a copy of it as it was.
import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { Stop } from '#shared/messages/fault.ts';
import { randomId } from '../../base/digest.ts';
import { remove } from '../../platform/remove.ts';
import { copyName, inEachCopy } from '../copies.ts';
import { migrateFromFormat1 } from './from-format-1.ts';
import { migrateFromFormat2 } from './from-format-2.ts';
import { migrateFromFormat3 } from './from-format-3/from-format-3.ts';
import { migrateFromFormat4 } from './from-format-4.ts';
import { removeIdentifiers } from './remove-identifiers.ts';
import { makePrivate } from '../sqlite.ts';

/** By the format that each starts from. */
const MIGRATIONS = new Map([
  [1, migrateFromFormat1],
  [2, migrateFromFormat2],
  [3, migrateFromFormat3],
  [4, migrateFromFormat4],
]);

/** One transaction, so that a kill at any point leaves the old store or the new one, whole. */
export function migrate(
  sqlite: DatabaseSync,
  format: number,
  folder: string,
  schema: string,
): void {
  if (sqlite.prepare('PRAGMA quick_check(1)').get()?.quick_check !== 'ok')
    throw new Stop('store_damaged');
  const copy = copyName(format);
  // The copy only gets its name once it is whole, and is known to be of the old format.
  const partial = join(folder, `${copy}.${randomId()}`);
  try {
    makePrivate(partial);
    sqlite.prepare('VACUUM INTO ?').run(partial);
    sqlite.exec('BEGIN EXCLUSIVE');
    // Another console may have got there first.
    if (sqlite.prepare('PRAGMA user_version').get()?.user_version === format) {
      renameSync(partial, join(folder, copy));
      removeIdentifiers(sqlite);
      for (const [from, step] of MIGRATIONS) if (from >= format) step(sqlite);
      sqlite.exec(schema);
      inEachCopy(folder, removeIdentifiers);
    }
    sqlite.exec('COMMIT');
  } finally {
    remove(partial);
  }
  for (const name of readdirSync(folder).filter((one) => one.startsWith(`${copy}.`)))
    remove(join(folder, name));
}
