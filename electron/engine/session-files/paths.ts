// The files that the operator's paths stand for.
import { readdirSync, realpathSync, statSync, type Dirent, type Stats } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { InputError } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { fileProblem } from '../base/files.ts';
import { tooLarge } from './entries.ts';
import type { Omissions } from './omissions.ts';

export interface ImportFile {
  path: string;
  /** A folder may hold other things too; a file that was named has to be readable. */
  isInFolder: boolean;
}

export function unreadable(path: string, error: unknown): InputError {
  return new InputError(`${basename(path)} cannot be read: ${fileProblem(error)}`);
}

/** Walks folders and follows their links, and comes to each file once. */
class Walk {
  readonly files: ImportFile[] = [];
  readonly #omissions: Omissions;
  /** Real paths. */
  readonly #seen = new Set<string>();
  /** They wait until the rest has been walked, so that a file goes by its own path if it can. */
  readonly #links: string[] = [];

  constructor(omissions: Omissions) {
    this.#omissions = omissions;
  }

  addNamed(path: string): void {
    const stats = statSync(path);
    if (stats.size > LIMITS.importBytes) throw tooLarge(basename(path), LIMITS.importBytes);
    // A pipe has no real path.
    const real = stats.isDirectory() || stats.isFile() ? realpathSync(path) : path;
    if (!this.#isNew(real)) return;
    if (stats.isDirectory()) this.#addEntries(path, real);
    else this.files.push({ path, isInFolder: false });
  }

  /** Nobody asked for this one by name, so it is no reason to refuse the rest. */
  addFound(path: string): void {
    try {
      this.addNamed(path);
    } catch {
      this.#omissions.note('file_unreadable', path);
    }
  }

  followLinks(): void {
    // The loop also reaches the links that are found during it.
    for (const path of this.#links) {
      try {
        const real = realpathSync(path);
        const leadsUp = join(realpathSync(dirname(path)), sep).startsWith(join(real, sep));
        if (leadsUp || this.#seen.has(real)) this.#omissions.noteInFolder('link_repeated', path);
        else this.#add(path, real, statSync(real));
      } catch (error) {
        const isLoop = (error as NodeJS.ErrnoException).code === 'ELOOP';
        this.#omissions.noteInFolder(isLoop ? 'link_repeated' : 'link_broken', path);
      }
    }
  }

  #isNew(real: string): boolean {
    const isNew = !this.#seen.has(real);
    this.#seen.add(real);
    return isNew;
  }

  #addEntries(folder: string, real: string): void {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      // Claude Code keeps one of these beside each subagent's file, with no request in it.
      if (entry.name.endsWith('.meta.json')) continue;
      if (entry.isSymbolicLink()) this.#links.push(path);
      else this.#add(path, join(real, entry.name), entry);
    }
  }

  #add(path: string, real: string, kind: Dirent | Stats): void {
    if (!this.#isNew(real)) return;
    try {
      if (kind.isDirectory()) this.#addEntries(path, real);
      else if (kind.isFile()) this.files.push({ path, isInFolder: true });
      else this.#omissions.noteInFolder('file_irregular', path);
    } catch {
      this.#omissions.noteInFolder('file_unreadable', path);
    }
  }
}

/** Sorted by name, with 2 before 10, so that the order in which they were given changes nothing. */
export function filesOf(paths: string[], omissions: Omissions, found: string[] = []): ImportFile[] {
  const walk = new Walk(omissions);
  for (const path of paths) {
    try {
      walk.addNamed(resolve(path));
    } catch (error) {
      throw error instanceof InputError ? error : unreadable(path, error);
    }
  }
  for (const folder of found) walk.addFound(folder);
  walk.followLinks();
  const keyOf = (path: string): string =>
    path.replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  const keyed = walk.files.map((file) => ({ file, key: keyOf(file.path) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ file }) => file);
}
