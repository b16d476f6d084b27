import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { InputError, messageOf } from '#shared/input.ts';
import { formatCount } from '#shared/text.ts';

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
    throw new InputError(`${what} cannot be read: ${messageOf(error)}`);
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
