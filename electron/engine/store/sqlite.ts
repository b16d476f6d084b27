import { chmodSync, closeSync, existsSync, openSync, statSync } from 'node:fs';
import type { DatabaseSync } from 'node:sqlite';
export function openSqlite(path: string): DatabaseSync {
  // Not an import, which would print Node's warning before the program could silence it.
  return new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path);
}

/** Makes the file if need be, for its owner alone, whatever the folder allows. */
export function makePrivate(path: string): void {
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
  else if (statSync(path).mode & 0o077) chmodSync(path, 0o600);
}
