// Finds the kind of a file by its content, and hands its lines to that kind's reader.
import { InputError } from '#shared/base/input.ts';
import { stopOf } from '../context/context.ts';
import { entriesIn, type JsonObject } from './entries.ts';
import type { ImportFormat, LineReader } from './format.ts';
import { JP_LOG, RPC_LOG, ZED_LOG } from './logs/acp-logs.ts';
import { STREAM_JSON } from './logs/stream-json.ts';
import { SESSION_FILE } from './session-file.ts';

export const IMPORT_FORMATS = [JP_LOG, ZED_LOG, RPC_LOG, STREAM_JSON, SESSION_FILE];

/** A file whose first lines are all of no known kind is some other file. */
const MOST_LEADING_LINES = 20;

export interface SkippedLine {
  code: 'line_damaged' | 'line_cut' | 'line_too_long';
  number: number;
}

/** False for a line that is damaged, or nested too deeply to be checked. */
function takes(reader: LineReader, value: JsonObject): boolean {
  try {
    reader.read(value);
    return true;
  } catch (error) {
    if (error instanceof InputError || error instanceof RangeError) return false;
    throw error;
  }
}

export async function readFile(
  path: string,
  readerFor: (format: ImportFormat) => LineReader,
  signal?: AbortSignal,
): Promise<{ isKnown: boolean; skipped: SkippedLine[] }> {
  let open: { format: ImportFormat; reader: LineReader } | undefined;
  const skipped: SkippedLine[] = [];
  for await (const entries of entriesIn(path)) {
    if (signal?.aborted) throw stopOf(signal);
    for (const { number, value, isCut, isTooLong } of entries) {
      if (value && !open) {
        const format = IMPORT_FORMATS.find((one) => one.matches(value));
        open = format && { format, reader: readerFor(format) };
      }
      if (value && open?.format.matches(value) && takes(open.reader, value)) continue;
      if (isTooLong) skipped.push({ code: 'line_too_long', number });
      else skipped.push({ code: isCut ? 'line_cut' : 'line_damaged', number });
      if (!open && skipped.length === MOST_LEADING_LINES) return { isKnown: false, skipped };
    }
  }
  open?.reader.end();
  return { isKnown: open !== undefined, skipped };
}
