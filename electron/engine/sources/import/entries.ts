// The JSON objects of a file: one on each line, or all in one array.
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { z } from 'zod';
import { formatCount } from '#shared/base/figures.ts';
import { InputError, tryJson } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { linesOf } from '../../base/lines.ts';
import type { JsonObject } from './format.ts';

/** `value` is null for a line that is no JSON object. */
export interface FileEntry {
  number: number;
  value: JsonObject | null;
  /** It is the file's last line, with no end, as while that is being written. */
  isCut?: boolean;
}

const CHUNK_BYTES = 1 << 17;

const objectSchema = z.custom<JsonObject>(
  (value) => typeof value === 'object' && !Array.isArray(value),
);

export function tooLarge(name: string, bytes: number): InputError {
  return new InputError(
    `${name} is larger than the limit of ${formatCount(bytes)} bytes. Nothing was imported.`,
  );
}

export async function* entriesIn(path: string): AsyncGenerator<FileEntry> {
  const name = basename(path);
  const decoder = new TextDecoder();
  let [number, size] = [0, 0];
  let isFirst = true;
  let array: string[] | undefined;
  const tooLong = (): Error => tooLarge(`${name}, line ${number + 1},`, LIMITS.importLineBytes);
  for await (const { bytes, isEnded } of linesOf(
    createReadStream(path, { highWaterMark: CHUNK_BYTES }),
    LIMITS.importLineBytes,
    tooLong,
  )) {
    // A pipe has no size to ask for beforehand, and an array has to be held whole.
    const most = array ? LIMITS.importArrayBytes : LIMITS.importBytes;
    if ((size += bytes.length) > most) throw tooLarge(name, most);
    number += 1;
    const text = decoder.decode(bytes).trim();
    if (!text) continue;
    if (isFirst && /^\[\s*(?:\{|$)/.test(text)) array = [];
    isFirst = false;
    if (array) array.push(text);
    else {
      const value = tryJson(objectSchema, text);
      yield { number, value, isCut: !value && !isEnded };
    }
  }
  if (!array) return;
  const values = tryJson(z.array(z.unknown()), array.join('\n')) ?? [null];
  yield* values.map((value, index) => ({
    number: index + 1,
    value: objectSchema.safeParse(value).data ?? null,
  }));
}
