// The files that the user picked. The page only ever learns their names.
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readReplies, readThread } from '#engine/base/files.ts';
import { abbreviateHome, expandHome } from '#engine/base/home.ts';
import { liveRefusalOf } from '#engine/sources/procedure/input.ts';
import { readRecording, type Recording } from '#engine/sources/replay/recording.ts';
import type { Choices, FileKind } from '#shared/fronts/choices.ts';
import { messageFor, windowMessageOf } from '#shared/messages/fault.ts';
import { callsTools, type ScriptedReply } from '#shared/run/replies.ts';
import { outlineOf, type Thread } from '#shared/thread/thread.ts';
import { recall, remember } from './remembered.ts';

export interface Contents {
  thread?: Thread;
  recording?: Recording;
  replies?: ScriptedReply[];
  unreadable: NonNullable<Choices['unreadable']>;
}

const RELEASE = /[\\/]releases[\\/](\d[^\\/]*)[\\/]/;

type Paths = Partial<Record<FileKind, string>>;

async function read(paths: Paths): Promise<Contents> {
  const unreadable: Contents['unreadable'] = {};
  async function contentOf<T>(
    kind: FileKind,
    reader: (path: string) => Promise<T>,
  ): Promise<T | undefined> {
    const path = paths[kind];
    if (!path) return undefined;
    try {
      return await reader(path);
    } catch (error) {
      unreadable[kind] = { name: basename(path), problem: windowMessageOf(error) };
      return undefined;
    }
  }
  return {
    thread: await contentOf('thread', readThread),
    recording: await contentOf('recording', readRecording),
    replies: await contentOf('replies', readReplies),
    unreadable,
  };
}

function adapterName(path: string): string {
  const release = RELEASE.exec(path)?.[1];
  return release ? `Release ${release}` : basename(path);
}

function describeThread(name: string, thread: Thread): Choices['thread'] {
  const refusal = liveRefusalOf(thread);
  return { name, ...outlineOf(thread), liveObstacle: refusal && messageFor(refusal, 'window') };
}

export class ChosenFiles {
  paths: Paths = {};
  /** As the page last heard of them. */
  contents: Contents = { unreadable: {} };

  readonly #home: string;
  /** An earlier run's adapter, for the run that repeats it. Without a path, that run had none chosen. */
  #borrowed: { path: string | undefined } | undefined;

  constructor(home: string) {
    this.#home = home;
    const adapter = recall('adapter');
    if (typeof adapter === 'string') this.paths.adapter = expandHome(adapter, home);
  }

  /** Searches and probes use the user's own choice, whatever the next run has borrowed. */
  get adapterOfNextRun(): string | undefined {
    return this.#borrowed ? this.#borrowed.path : this.paths.adapter;
  }

  borrowAdapter(path: string | undefined): void {
    this.#borrowed = path === this.paths.adapter ? undefined : { path };
  }

  returnAdapter(): void {
    this.#borrowed = undefined;
  }

  choose(kind: FileKind, path: string | undefined): Promise<Choices> {
    this.paths = { ...this.paths, [kind]: path };
    if (kind === 'adapter') {
      this.returnAdapter();
      remember('adapter', path ? abbreviateHome(path, this.#home) : null);
    }
    return this.reread();
  }

  /** Removing a borrowed adapter brings back the user's own choice. */
  forget(kind: FileKind): Promise<Choices> {
    if (kind !== 'adapter' || !this.#borrowed) return this.choose(kind, undefined);
    this.returnAdapter();
    return this.reread();
  }

  /** Keeps only what says whose program is tested: the adapter and the client's folder. */
  reset(): Promise<Choices> {
    const { adapter, folder } = this.paths;
    this.paths = { adapter, folder };
    this.returnAdapter();
    return this.reread();
  }

  async reread(): Promise<Choices> {
    this.contents = await read(this.paths);
    return this.describe();
  }

  async hasChangedOnDisk(): Promise<boolean> {
    return !isDeepStrictEqual(await read(this.paths), this.contents);
  }

  describe(): Choices {
    const { thread, recording, replies, unreadable } = this.contents;
    const adapter = this.adapterOfNextRun;
    const name = (kind: FileKind): string => basename(this.paths[kind] ?? '');
    return {
      ...(adapter && { adapter: { name: adapterName(adapter), isBorrowed: !!this.#borrowed } }),
      ...(this.paths.folder && { folder: { name: name('folder') } }),
      ...(thread && { thread: describeThread(name('thread'), thread) }),
      ...(recording && { recording: { name: name('recording'), procedure: recording.plan } }),
      ...(replies && { replies: { name: name('replies'), hasTools: callsTools(replies) } }),
      unreadable,
    };
  }
}
