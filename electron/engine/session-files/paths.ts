// The files that the operator's paths stand for.
import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { InputError } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { fileProblem } from '../base/files.ts';
import { tooLarge } from './entries.ts';

export interface ImportFile {
  path: string;
  /** A folder may hold other things too; a file that was named has to be readable. */
  isInFolder: boolean;
}

export function unreadable(path: string, error: unknown): InputError {
  return new InputError(`${basename(path)} cannot be read: ${fileProblem(error)}`);
}

async function filesAt(path: string): Promise<ImportFile[]> {
  const stats = await stat(path);
  if (stats.size > LIMITS.importBytes) throw tooLarge(basename(path), LIMITS.importBytes);
  if (!stats.isDirectory()) return [{ path, isInFolder: false }];
  const entries = await readdir(path, { recursive: true, withFileTypes: true });
  return entries.flatMap((entry) =>
    entry.isDirectory() ? [] : { path: join(entry.parentPath, entry.name), isInFolder: true },
  );
}

/** Sorted, so that the order in which they were given changes nothing. */
export async function filesOf(paths: string[]): Promise<ImportFile[]> {
  const found = await Promise.all(
    paths.map((path) =>
      filesAt(resolve(path)).catch((error: unknown) => {
        throw error instanceof InputError ? error : unreadable(path, error);
      }),
    ),
  );
  const byPath = new Map(found.flat().map((file) => [file.path, file]));
  return [...byPath.values()].toSorted((a, b) => (a.path < b.path ? -1 : 1));
}
