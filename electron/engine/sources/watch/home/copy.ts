// Copies files out of the user's home folder, so that no link leads back to them.
import { constants, existsSync } from 'node:fs';
import { access, copyFile, lstat, mkdir, readdir, realpath, symlink } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { formatCount } from '#shared/base/figures.ts';
import { InputError, messageOf } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { expandHome } from '../../../base/home.ts';
import { isInside, realPathOf } from '../../../platform/paths.ts';
import { remove } from '../../../platform/remove.ts';

/** A rehearsal must never find a real login. */
const LOGIN = /^(?:\.credentials\.json|\.claude\.json.*|Keychains)$/;

/** `path` is relative to the copy's top. A link leads to another path in the same copy. */
type Entry =
  | { kind: 'folder'; path: string }
  | { kind: 'file'; path: string; source: string }
  | { kind: 'link'; path: string; target: string };

/** Lists all that a copy would hold, so that one that is too large is refused before it begins. */
async function listCopy(top: string, unreadable: 'skip' | 'refuse'): Promise<Entry[]> {
  const root = await realpath(top);
  const entries: Entry[] = [];
  let bytes = 0;

  async function visit(place: string, path: string, above: string[]): Promise<void> {
    const isLink = (await lstat(place)).isSymbolicLink();
    const source = isLink ? await realpath(place).catch(() => null) : place;
    if (source === null || LOGIN.test(basename(place)) || LOGIN.test(basename(source))) return;
    if (isLink && isInside(source, root)) {
      entries.push({ kind: 'link', path, target: relative(root, source) });
      return;
    }
    // A link to a folder above itself would have no end.
    if (isLink && above.some((folder) => isInside(folder, source))) return;
    const isReadable = await access(source, constants.R_OK).then(
      () => true,
      () => false,
    );
    if (!isReadable && unreadable === 'skip') return;
    if (!isReadable) throw new Error(`You do not have permission to read ${source}.`);
    const stats = await lstat(source);
    bytes += stats.size;
    if (bytes > LIMITS.copyBytes || entries.length > LIMITS.copyFiles) {
      const limit = `${formatCount(LIMITS.copyBytes)} bytes or ${formatCount(LIMITS.copyFiles)} files`;
      throw new Error(
        `It exceeds the limit of ${limit}. Name only the parts that the client needs.`,
      );
    }
    if (stats.isFile()) entries.push({ kind: 'file', path, source });
    if (!stats.isDirectory()) return;
    entries.push({ kind: 'folder', path });
    for (const name of await readdir(source))
      await visit(join(source, name), join(path, name), [...above, source]);
  }

  await visit(root, '.', []);
  return entries;
}

export async function writeCopy(entries: Entry[], top: string): Promise<void> {
  await mkdir(dirname(top), { recursive: true });
  for (const entry of entries) {
    const place = join(top, entry.path);
    if (entry.kind === 'folder') {
      await mkdir(place, { recursive: true });
      continue;
    }
    // Two copies can overlap.
    remove(place);
    if (entry.kind === 'file') await copyFile(entry.source, place, constants.COPYFILE_FICLONE);
    else await symlink(relative(dirname(place), join(top, entry.target)) || '.', place);
  }
}

/** For the files that a rehearsal brings by itself. One that is absent or unreadable is left out. */
export async function copyIfPresent(source: string, target: string): Promise<void> {
  const entries = await listCopy(source, 'skip').catch(() => []);
  if (entries.length > 0) await writeCopy(entries, target);
}

/** A file or folder that the user asked for. `place` is relative to the home folder. */
export interface ChosenCopy {
  place: string;
  entries: Entry[];
}

/** Gives each path relative to the home folder. A relative one starts from `cwd`. */
export function placesToCopy(paths: string[], cwd: string, home: string): string[] {
  return paths.map((given) => {
    const path = resolve(cwd, expandHome(given, home));
    const refusal = (why: string): InputError =>
      new InputError(`${given} cannot be copied: ${why}`);
    if (!existsSync(path)) throw new InputError(`${path} does not exist, so it cannot be copied.`);
    const inRealFolder = join(realPathOf(dirname(path)), basename(path));
    const place = isInside(path, home)
      ? relative(home, path)
      : relative(realPathOf(home), inRealFolder);
    if (place === '') throw refusal('name the files or folders in it that the client needs.');
    if (!isInside(join(home, place), home))
      throw refusal('it is outside your home folder, so the client can already reach it.');
    if (place.split('/').some((name) => LOGIN.test(name)))
      throw refusal('it holds a real login, and a rehearsal must use a made-up one.');
    return place;
  });
}

export function listChosenCopies(places: string[], home: string): Promise<ChosenCopy[]> {
  return Promise.all(
    places.map(async (place) => {
      const entries = await listCopy(join(home, place), 'refuse').catch((error: unknown) => {
        throw new InputError(`~/${place} cannot be copied. ${messageOf(error)}`);
      });
      return { place, entries };
    }),
  );
}
