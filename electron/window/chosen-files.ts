// The files that the operator picked. The page only ever learns their names.
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readReplies, readThread } from '#engine/base/files.ts';
import { abbreviateHome, expandHome } from '#engine/base/home.ts';
import { readRecording, type Recording } from '#engine/sources/replay/recording.ts';
import type { Choices, FileKind } from '#shared/fronts/ipc.ts';
import { callsTools, type ScriptedReply } from '#shared/run/replies.ts';
import { outlineOf, type Thread } from '#shared/thread/thread.ts';
import { recall, remember } from './remembered.ts';

export interface Contents {
  thread?: Thread;
  recording?: Recording;
  replies?: ScriptedReply[];
}

const RELEASE = /[\\/]releases[\\/](\d[^\\/]*)[\\/]/;

type Paths = Partial<Record<FileKind, string>>;

async function read({ thread, recording, replies }: Paths): Promise<Contents> {
  return {
    ...(thread && { thread: await readThread(thread) }),
    ...(recording && { recording: await readRecording(recording) }),
    ...(replies && { replies: await readReplies(replies) }),
  };
}

export class ChosenFiles {
  paths: Paths = {};
  /** As the page last heard of them. */
  contents: Contents = {};

  readonly #home: string;

  constructor(home: string) {
    this.#home = home;
    const adapter = recall('adapter');
    if (typeof adapter === 'string') this.paths.adapter = expandHome(adapter, home);
  }

  /** A file that cannot be read changes nothing. */
  async choose(kind: FileKind, path: string | undefined): Promise<Choices> {
    const chosen = await read({ [kind]: path });
    this.paths = { ...this.paths, [kind]: path };
    if (kind === 'adapter') remember('adapter', path ? abbreviateHome(path, this.#home) : null);
    this.contents = {
      ...Object.fromEntries(Object.entries(this.contents).filter(([name]) => name !== kind)),
      ...chosen,
    };
    return this.describe();
  }

  async reread(): Promise<Choices> {
    this.contents = await read(this.paths);
    return this.describe();
  }

  async hasChangedOnDisk(): Promise<boolean> {
    return !isDeepStrictEqual(await read(this.paths), this.contents);
  }

  describe(): Choices {
    const { thread, recording, replies } = this.contents;
    const { adapter, folder } = this.paths;
    const name = (kind: FileKind): string => basename(this.paths[kind] ?? '');
    return {
      ...(adapter && {
        adapter: { name: RELEASE.exec(adapter)?.[1]?.replace(/^/, 'Release ') ?? name('adapter') },
      }),
      ...(folder && { folder: { name: name('folder') } }),
      ...(thread && {
        thread: {
          name: name('thread'),
          ...outlineOf(thread),
        },
      }),
      ...(recording && { recording: { name: name('recording'), procedure: recording.plan } }),
      ...(replies && {
        replies: { name: name('replies'), hasTools: callsTools(replies) },
      }),
    };
  }
}
