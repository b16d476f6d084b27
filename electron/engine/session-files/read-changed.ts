// Brings the store up to date with session files, by reading those that have changed.
import { statSync, type Stats } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ALL_TIME, type Span } from '#shared/audit/span.ts';
import { plural } from '#shared/base/figures.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { RULES_VERSION } from '#shared/cache/rules-version.ts';
import { LIFETIMES } from '#shared/cache/rules.ts';
import type { PossibleWarning } from '#shared/messages/warnings.ts';
import { digest } from '../base/digest.ts';
import { stopOf, type Context } from '../context/context.ts';
import type { JobControl } from '../context/control.ts';
import type { Scope } from '../store/requests.ts';
import type { FileReading } from '../store/session-files.ts';
import {
  describeMissing,
  findFolders,
  learnAccounts,
  namesOf,
  sessionRootsOf,
  type FolderNames,
} from './folders.ts';
import { Omissions } from './omissions.ts';
import { filesOf } from './paths.ts';
import { openReaders, type Reader } from './readers.ts';

/** A reader is given enough at once to last while the store is being written. */
const BYTES_PER_BATCH = 4_000_000;
/** Each commit costs an fsync, and rewrites much of the index of messages. */
const BYTES_PER_COMMIT = 64_000_000;
/** A terminal gets one line for each step. */
const PROGRESS_STEPS = 5;

export interface FileQuery {
  /** None for this machine's own use: Claude Code's folders, and the console's live runs. */
  paths: string[];
  span: Span;
}

interface DiskFile {
  path: string;
  /** Its name in the store. */
  key: string;
  stats: Stats;
}

interface ChangedFile {
  path: string;
  size: number;
  state: string;
  /** Its number in the store, if it was read before. */
  id: number | undefined;
}

function rootsOf(context: Context, { paths }: FileQuery): string[] {
  if (paths.length > 0) return paths.map((path) => resolve(path));
  return sessionRootsOf(context);
}

export function scopeOf(context: Context, query: FileQuery): Scope {
  const places = rootsOf(context, query).map((root) => digest(root));
  // "The last 24 hours" end now, whatever a file's clock said.
  const { from, to } = query.span;
  const isAllTime = from <= 0 && to >= ALL_TIME.to;
  // An undated request stands at 0, and is in no span but all time.
  const span = isAllTime ? ALL_TIME : { from: Math.max(1, from), to: Math.min(to, Date.now() + 1) };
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

function onDisk({ store }: Context, paths: string[], omissions: Omissions): DiskFile[] {
  // The console's own sessions are counted by their runs, and their files will be removed.
  const ownLabels = store.resources.labels();
  const files: DiskFile[] = [];
  for (const path of paths) {
    if (ownLabels.some((label) => path.includes(label))) continue;
    const stats = statsOf(path, omissions);
    if (stats) files.push({ path, key: digest(path), stats });
  }
  return files;
}

function changedAmong(
  { store }: Context,
  files: DiskFile[],
  since: number,
  omissions: Omissions,
): ChangedFile[] {
  const known = store.sessionFiles.states();
  const changed: ChangedFile[] = [];
  for (const { path, key, stats } of files) {
    // A file from before the span can still have left a cache entry that lives into it.
    if (stats.mtimeMs < since - LIFETIMES['1h']) continue;
    if (!stats.isFile() || stats.size > LIMITS.importBytes) {
      omissions.note(stats.isFile() ? 'file_too_large' : 'file_irregular', path);
      continue;
    }
    const state = `${stats.size} ${stats.mtimeMs} ${RULES_VERSION}`;
    const earlier = known.get(key);
    if (earlier?.state !== state) changed.push({ path, size: stats.size, state, id: earlier?.id });
  }
  return changed;
}

/** It goes by the fullest folder, as one file in a folder that fell out of use shows nothing about the time since. */
function reachOf({ store }: Context, files: DiskFile[], roots: string[]): number | null {
  const [fullest = []] = roots
    .map((root) => files.filter(({ path }) => path.startsWith(root)))
    .sort((a, b) => b.length - a.length);
  if (fullest.length === 0) return null;
  const first = store.requests.startOfFiles(fullest.map(({ key }) => key)) ?? Infinity;
  return fullest.reduce((oldest, { stats }) => Math.min(oldest, Math.floor(stats.mtimeMs)), first);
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

/** What one look at the session files found, besides what it stored. */
export interface FileSurvey {
  read_at: number;
  /** Those of this machine's that exist. Empty if paths were given. */
  folders: FolderNames[];
  /** About how far back their files reach. */
  known_from: number | null;
  warnings: PossibleWarning[];
  /** Whether a file may hold requests that were not read. */
  hasUnread: boolean;
}

export async function readChangedFiles(
  context: Context,
  query: FileQuery,
  control: JobControl,
): Promise<FileSurvey> {
  const read_at = Date.now();
  const isOwn = query.paths.length === 0;
  const folders = isOwn ? findFolders(context) : [];
  const own = folders.flatMap(({ paths }) => paths);
  learnAccounts(context, own);
  const omissions = new Omissions(context.scrubber);
  const found = filesOf(query.paths, omissions, own);
  const paths = found
    .filter(({ path, isInFolder }) => !isInFolder || path.endsWith('.jsonl'))
    .map(({ path }) => path);
  const files = onDisk(context, paths, omissions);
  const changed = changedAmong(context, files, query.span.from, omissions);
  if (changed.length > 0) await readAndSave(context, changed, omissions, control);
  for (const warning of [isOwn && describeMissing(context), omissions.describeStrays()])
    if (warning) control.onProgress?.({ warning });

  const count = found.length - paths.length;
  return {
    read_at,
    folders: folders.map((folder) => namesOf(context, folder)),
    known_from: reachOf(
      context,
      files,
      folders.map(({ root }) => root),
    ),
    hasUnread: omissions.hasUnread,
    warnings: [
      ...omissions.warnings(),
      !isOwn && count > 0 && { code: 'file_skipped', count },
      isOwn && folders.length === 0 && { code: 'no_session_folder' },
    ],
  };
}
