// The JSON objects of a file: one on each line, or all in one array.
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { formatCount } from '#shared/base/figures.ts';
import { InputError, tryJson, type Parser } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { LineSplitter } from '../base/lines.ts';

export type JsonObject = Record<string, unknown>;

/** `value` is null for a line that is no JSON object. */
export interface FileEntry {
  number: number;
  value: JsonObject | null;
  /** It is the file's last line, with no end, as while that is being written. */
  isCut?: boolean;
  isTooLong?: boolean;
}

const CHUNK_BYTES = 1 << 18;
const PIPE_WAIT_MS = 5;

function asObject(value: unknown): JsonObject | null {
  return typeof value === 'object' && !Array.isArray(value) ? (value as JsonObject | null) : null;
}

const objectParser: Parser<JsonObject | null> = { parse: asObject };
const arrayParser: Parser<unknown[]> = { parse: (value) => value as unknown[] };

export function isRpc(line: JsonObject): boolean {
  return typeof line.method === 'string' || ('id' in line && ('result' in line || 'error' in line));
}

export class TooLarge extends InputError {}

export function tooLarge(name: string, bytes: number): TooLarge {
  return new TooLarge(
    `${name} is larger than the limit of ${formatCount(bytes)} bytes. Nothing was imported.`,
  );
}

/** Null if a pipe has nothing to give yet. */
function readNow(file: number, buffer: Buffer): number | null {
  try {
    return readSync(file, buffer);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return null;
    throw error;
  }
}

/**
 * Each chunk overwrites the one before, where a stream's would pile up until memory is next
 * collected. Reading at once is much faster than through Node's threads when all cores are busy.
 */
async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  // A pipe that nobody writes to must not block the thread, on which a cancel arrives.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  // A named pipe reads as ended until its writer comes. A shell's own pipe has one from the start.
  let awaitsWriter = fstatSync(file).isFIFO() && !/^\/(?:dev|proc)\//.test(path);
  try {
    for (;;) {
      const size = readNow(file, buffer);
      if (size === 0 && !awaitsWriter) return;
      if (size !== 0) awaitsWriter = false;
      yield buffer.subarray(0, size ?? 0);
      await (size ? setImmediate() : sleep(PIPE_WAIT_MS));
    }
  } finally {
    closeSync(file);
  }
}

/** The entries come in batches, because waiting once for each line costs as much as parsing it. */
export async function* entriesIn(path: string): AsyncGenerator<FileEntry[]> {
  const name = basename(path);
  let number = 0;
  let size = 0;
  let isFirst = true;
  let array: string[] | undefined;
  const batch: FileEntry[] = [];

  function addLine(bytes: Buffer, isEnded: boolean): void {
    number += 1;
    const text = bytes.toString().trim();
    if (!text) return;
    if (isFirst && /^\[\s*(?:\{|$)/.test(text)) array = [];
    isFirst = false;
    if (array) {
      array.push(text);
      return;
    }
    const value = tryJson(objectParser, text);
    batch.push({ number, value, isCut: !value && !isEnded });
  }

  const splitter = new LineSplitter(LIMITS.importLineBytes, () => {
    batch.push({ number: number + 1, value: null, isTooLong: true });
  });
  for await (const chunk of chunksOf(path)) {
    // A pipe has no size to ask for beforehand, and an array has to be held whole.
    const most = array ? LIMITS.importArrayBytes : LIMITS.importBytes;
    size += chunk.length;
    if (size > most) throw tooLarge(name, most);
    for (const bytes of splitter.linesEndingIn(chunk)) addLine(bytes, true);
    yield batch.splice(0);
  }
  addLine(splitter.rest(), false);
  yield batch;
  if (!array) return;
  const values = tryJson(arrayParser, array.join('\n')) ?? [null];
  yield values.map((value, index) => ({ number: index + 1, value: asObject(value) }));
}
