// The operator's own files.
import { constants, createReadStream, statSync } from 'node:fs';
import { access, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { parseDescriptorFile, type DescriptorFile } from '#shared/agents/descriptor.ts';
import { formatCount } from '#shared/base/figures.ts';
import { InputError, messageOf } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { parseReplies, type ScriptedReply } from '#shared/run/replies.ts';
import { parseThread } from '#shared/thread/thread-file.ts';
import type { Thread } from '#shared/thread/thread.ts';

const SQLITE_MAGIC = 'SQLite format 3';

export function fileProblem(error: unknown): string {
  const { code, path } = error as NodeJS.ErrnoException;
  return code === 'ENOENT' && path
    ? `There is no ${path}. It may have been moved or deleted.`
    : messageOf(error);
}

/** Reads the operator's text from a path or a stream, and gives up as soon as it is too long. */
export async function readText(
  source: string | Readable,
  what: string,
  mostBytes: number,
): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of typeof source === 'string' ? createReadStream(source) : source) {
      chunks.push(chunk as Buffer);
      size += (chunk as Buffer).length;
      if (size > mostBytes) break;
    }
  } catch (error) {
    throw new InputError(`${what} cannot be read: ${fileProblem(error)}`);
  }
  if (size > mostBytes) {
    throw new InputError(`${what} is larger than the limit of ${formatCount(mostBytes)} bytes.`);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new InputError(`${what} is not UTF-8 text. Save it with that encoding.`);
  }
}

export async function readThread(path: string): Promise<Thread> {
  return parseThread(await readText(path, 'The thread file', LIMITS.threadBytes));
}

export async function readDescriptor(path: string): Promise<DescriptorFile> {
  return parseDescriptorFile(await readText(path, 'The descriptor', LIMITS.descriptorBytes));
}

function cannotWrite(what: string, error: unknown): never {
  throw new InputError(`${what} cannot be written: ${messageOf(error)}`);
}

export async function writeText(path: string, text: string, what: string): Promise<void> {
  await assertWritable(path, what);
  await writeFile(path, text).catch((error: unknown) => cannotWrite(what, error));
}

/** By its content, so that no link or other data folder gets past. */
async function isStore(path: string): Promise<boolean> {
  const start = await buffer(createReadStream(path, { end: SQLITE_MAGIC.length - 1 }));
  return start.toString() === SQLITE_MAGIC;
}

/** A file that is written after spending is checked before, too. */
export async function assertWritable(path: string, what: string): Promise<void> {
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error(`${path} is a folder`);
    const owner = path.replace(/-(?:wal|shm|journal)$/, '');
    if (statSync(owner, { throwIfNoEntry: false })?.isFile() && (await isStore(owner))) {
      throw new Error(
        `${path} is part of an ACP Qualify database, and writing there would destroy it`,
      );
    }
    await access(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    cannotWrite(what, error);
  }
}

export async function readReplies(path: string): Promise<ScriptedReply[]> {
  return parseReplies(await readText(path, 'The replies file', LIMITS.repliesBytes));
}
