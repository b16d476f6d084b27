export interface Line {
  bytes: Buffer;
  /** Whether a line break followed. */
  isEnded: boolean;
}

const NEWLINE = 0x0a;

/** Node's own readline has no limit on the length of a line, and would hold a file with none whole. */
export async function* linesOf(
  source: AsyncIterable<Buffer>,
  mostBytes: number,
  tooLong: () => Error,
): AsyncGenerator<Line> {
  let parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of source) {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, end < 0 ? chunk.length : end);
      parts.push(part);
      size += part.length;
      if (size > mostBytes) throw tooLong();
      if (end < 0) break;
      yield { bytes: parts.length === 1 ? part : Buffer.concat(parts), isEnded: true };
      [parts, size, start] = [[], 0, end + 1];
    }
  }
  if (size > 0) yield { bytes: Buffer.concat(parts), isEnded: false };
}
