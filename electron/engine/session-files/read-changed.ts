// Brings the store up to date with session files, by reading those that have changed.
import { lstatSync, statSync, type Stats } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Span } from '#shared/audit/audit.ts';
import { plural } from '#shared/base/figures.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { RULES_VERSION } from '#shared/cache/rules-version.ts';
import { LIFETIMES } from '#shared/cache/rules.ts';
import type { PossibleWarning } from '#shared/messages/warnings.ts';
import { digest } from '../base/digest.ts';
import { stopOf, type Context } from '../context/context.ts';
import type { JobControl } from '../context/control.ts';
import { configFolder, learnAccount } from '../runtime/environment.ts';
import type { Scope } from '../store/requests.ts';
import type { FileReading } from '../store/session-files.ts';
import { Omissions } from './omissions.ts';
import { filesOf } from './paths.ts';
import { openReaders, type Reader } from './readers.ts';

/** A reader is given enough at once to last while the store is being written. */
const BYTES_PER_BATCH = 8_000_000;
/** Each commit costs an fsync, and rewrites much of the index of messages. */
const BYTES_PER_COMMIT = 64_000_000;
/** A terminal gets one line for each step. */
const PROGRESS_STEPS = 5;

export interface FileQuery {
  /** None for this machine's own use: Claude Code's folder, and the console's live runs. */
  paths: string[];
  span: Span;
}

interface ChangedFile {
  path: string;
  size: number;
  state: string;
  /** Its number in the store, if it was read before. */
  id: number | undefined;
}

function rootsOf(context: Context, { paths }: FileQuery): string[] {
  const roots = paths.length > 0 ? paths : [join(configFolder(context), 'projects')];
  return roots.map((path) => resolve(path));
}

export function scopeOf(context: Context, query: FileQuery): Scope {
  const places = rootsOf(context, query).map((root) => digest(root));
  // "The last 24 hours" end now, whatever a file's clock said.
  const { from, to } = query.span;
  const span = { from, to: from > 0 ? Math.min(to, Date.now() + 1) : to };
  return { places, span, withLiveRuns: query.paths.length === 0 };
}

function placesOf(path: string): string[] {
  return dirname(path) === path ? [digest(path)] : [digest(path), ...placesOf(dirname(path))];
}

function statsOf(path: string, omissions: Omissions): Stats | undefined {
  try {
    // Claude Code may have just deleted it.
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    omissions.note('file_unreadable', path);
    return undefined;
  }
}

function changedAmong(
  { store }: Context,
  paths: string[],
  since: number,
  omissions: Omissions,
): ChangedFile[] {
  const known = store.sessionFiles.states();
  // The console's own sessions are counted by their runs, and their files will be removed.
  const ownLabels = store.resources.labels();
  const changed: ChangedFile[] = [];
  for (const path of paths) {
    if (ownLabels.some((label) => path.includes(label))) continue;
    const stats = statsOf(path, omissions);
    // A file from before the span can still have left a cache entry that lives into it.
    if (!stats || stats.mtimeMs < since - LIFETIMES['1h']) continue;
    if (!stats.isFile() || stats.size > LIMITS.importBytes) {
      omissions.note(stats.isFile() ? 'file_too_large' : 'file_irregular', path);
      continue;
    }
    const state = `${stats.size} ${stats.mtimeMs} ${RULES_VERSION}`;
    const earlier = known.get(digest(path));
    if (earlier?.state !== state) changed.push({ path, size: stats.size, state, id: earlier?.id });
  }
  return changed;
}

function* batchesOf(files: ChangedFile[]): Generator<ChangedFile[]> {
  const batch: ChangedFile[] = [];
  let bytes = 0;
  for (const file of files) {
    batch.push(file);
    bytes += file.size;
    if (bytes < BYTES_PER_BATCH) continue;
    yield batch.splice(0);
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}

async function readAndSave(
  context: Context,
  files: ChangedFile[],
  omissions: Omissions,
  { signal, onProgress }: JobControl,
): Promise<void> {
  const { database, sessionFiles } = context.store;
  const queue = batchesOf(files);
  let done = 0;

  const unsaved: [ChangedFile, FileReading][] = [];

  function save(): void {
    database.transaction(() => {
      for (const [{ path, state }, reading] of unsaved.splice(0))
        sessionFiles.save({ places: placesOf(path), state }, reading);
    });
  }

  async function work({ read }: Reader): Promise<void> {
    for (const batch of queue) {
      const readings = await read(
        batch.map(({ path, id }) => ({
          path,
          earlier: id === undefined ? null : sessionFiles.facts(id),
        })),
      );
      if (signal.aborted) throw stopOf(signal);
      for (const [index, file] of batch.entries()) {
        const reading = readings[index];
        if (reading) unsaved.push([file, reading]);
        else omissions.note('file_unreadable', file.path);
      }
      if (unsaved.reduce((bytes, [{ size }]) => bytes + size, 0) >= BYTES_PER_COMMIT) save();
      done += batch.length;
      const percent = Math.floor((done / files.length) * PROGRESS_STEPS) * (100 / PROGRESS_STEPS);
      if (percent > 0 && percent < 100)
        onProgress?.({ activity: `Read ${percent}% of ${plural(files.length, 'file')}` });
    }
  }

  const readers = openReaders(
    context,
    files.map(({ size }) => size),
  );
  try {
    // Each reader has a second batch at hand, so that it does not wait for the disk or for a save.
    await Promise.all([...readers, ...readers].map(work));
  } finally {
    for (const reader of readers) reader.close();
  }
  if (unsaved.length > 0) save();
}

export async function readChangedFiles(
  context: Context,
  query: FileQuery,
  control: JobControl,
): Promise<{ warnings: PossibleWarning[]; omissions: Omissions }> {
  // A project's folder can be named after the organisation.
  learnAccount(context);
  const omissions = new Omissions(context.scrubber);
  const isOwnFolder = query.paths.length === 0;
  // A machine on which Claude Code has not run yet has no such folder.
  const isThere = (root: string): boolean =>
    lstatSync(root, { throwIfNoEntry: false }) !== undefined;
  const roots = rootsOf(context, query).filter((root) => !isOwnFolder || isThere(root));
  const found = filesOf(roots, omissions);
  const paths = found
    .filter(({ path, isInFolder }) => !isInFolder || path.endsWith('.jsonl'))
    .map(({ path }) => path);
  const changed = changedAmong(context, paths, query.span.from, omissions);
  if (changed.length > 0) await readAndSave(context, changed, omissions, control);
  const strays = omissions.describeStrays();
  if (strays) control.onProgress?.({ warning: strays });
  const count = found.length - paths.length;
  const skipped: PossibleWarning = !isOwnFolder && count > 0 && { code: 'file_skipped', count };
  return { warnings: [...omissions.warnings(), skipped], omissions };
}
