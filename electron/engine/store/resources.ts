// What a run, probe or check leaves on disk is written down first, so that it is removed even if
// the console is killed: by whichever console starts next.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { Stop } from '#shared/messages/fault.ts';
import { abbreviateHome, expandHome } from '../base/home.ts';
import { remove } from '../platform/remove.ts';
import { storing, type Database } from './database.ts';
import { tryLock } from './lock.ts';

const SPACE_NEEDED = 2 * 1024 * 1024;

const rowSchema = z.object({ id: z.string(), folders: z.array(z.string()) });
const SELECT = `SELECT json_object('id', id, 'folders', json(folders)) FROM work`;

export interface Resources {
  /** Part of the name of everything that this work creates. Nothing without it is ever removed. */
  label: string;
  /** Notes a folder in which something with the label is about to be created. */
  track: (folder: string) => void;
  /** Runs when the work ends. */
  defer: (action: () => unknown) => void;
  /** Makes sure that this work is alone in spending, and that its results can be saved. */
  claimSpending: () => void;
  /** Editors have one relay, which one watch can open at a time. */
  claimEditorRelay: () => void;
}

const labelOf = (id: string): string => `acp-qualify-${id}`;

export class ResourceLog {
  readonly #database: Database;
  readonly #home: string;

  constructor(database: Database, home: string) {
    this.#database = database;
    this.#home = home;
  }

  async during<T>(id: string, action: (resources: Resources) => Promise<T>): Promise<T> {
    const folders: string[] = [];
    const note = (): void => {
      this.#database.write(
        'INSERT OR REPLACE INTO work VALUES (?, ?)',
        id,
        JSON.stringify(folders),
      );
    };
    // The lock comes first: work that is noted and not locked counts as abandoned.
    const release = tryLock(this.#lockPath(id));
    const deferred: (() => unknown)[] = [];
    try {
      note();
      return await action({
        label: labelOf(id),
        track: (folder) => {
          folders.push(abbreviateHome(folder, this.#home));
          note();
        },
        defer: (later) => void deferred.push(later),
        claimSpending: () => void deferred.push(this.#claimSpending()),
        claimEditorRelay: () => void deferred.push(this.#claim('editor')),
      });
    } finally {
      for (const later of deferred) await later();
      this.#clear(id, folders, release);
    }
  }

  /** Those of the work that is under way, in any console. */
  labels(): string[] {
    return this.#database.documents(rowSchema, SELECT).map(({ id }) => labelOf(id));
  }

  /** Clears up after work whose console died. `onAbandoned` gets its id. */
  recover(onAbandoned: (id: string) => void): void {
    for (const { id, folders } of this.#database.documents(rowSchema, SELECT)) {
      const release = tryLock(this.#lockPath(id));
      if (!release) continue;
      onAbandoned(id);
      this.#clear(id, folders, release);
    }
  }

  #claim(name: string): () => void {
    const unlock = tryLock(this.#lockPath(name));
    if (!unlock) throw new Stop('run_in_progress');
    return unlock;
  }

  #claimSpending(): () => void {
    const unlock = this.#claim('live');
    const release = (): void => {
      this.#database.releaseReserve();
      unlock();
    };
    try {
      const reserve = Buffer.alloc(SPACE_NEEDED, 1);
      storing(() => writeFileSync(this.#database.reservePath, reserve, { flush: true }));
    } catch (error) {
      release();
      throw error;
    }
    return release;
  }

  #clear(id: string, folders: string[], release: (() => void) | null): void {
    try {
      for (const folder of folders.map((path) => expandHome(path, this.#home))) {
        const names = existsSync(folder) ? readdirSync(folder) : [];
        for (const name of names.filter((one) => one.includes(labelOf(id)))) {
          remove(join(folder, name));
        }
      }
      this.#database.write('DELETE FROM work WHERE id = ?', id);
    } catch {
      // The note stays, so the next start tries again. A result must not be lost over this.
    }
    release?.();
    remove(this.#lockPath(id));
  }

  #lockPath(name: string): string {
    return join(this.#database.folder, 'locks', name);
  }
}
