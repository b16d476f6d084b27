export interface Line {
  bytes: Buffer;
  /** Whether a line break followed. */
  isEnded: boolean;
}

const NEWLINE = 0x0a;

/** Node's own readline has no limit on the length of a line, and would hold a file with none whole. */
export class LineSplitter {
  readonly #mostBytes: number;
  readonly #tooLong: () => Error;
  #parts: Buffer[] = [];
  #size = 0;

  constructor(mostBytes: number, tooLong: () => Error) {
    this.#mostBytes = mostBytes;
    this.#tooLong = tooLong;
  }

  /** The lines that end in this chunk. */
  *linesEndingIn(chunk: Buffer): Generator<Buffer> {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, end < 0 ? chunk.length : end);
      // The caller may use its chunk again, so the start of a line that goes on is copied.
      this.#parts.push(end < 0 ? Buffer.from(part) : part);
      this.#size += part.length;
      if (this.#size > this.#mostBytes) throw this.#tooLong();
      if (end < 0) return;
      yield this.#parts.length === 1 ? part : this.rest();
      this.#parts = [];
      this.#size = 0;
      start = end + 1;
    }
  }

  /** What has come since the last line break. */
  rest(): Buffer {
    return Buffer.concat(this.#parts);
  }
}

export async function* linesOf(
  source: AsyncIterable<Buffer>,
  mostBytes: number,
  tooLong: () => Error,
): AsyncGenerator<Line> {
  const splitter = new LineSplitter(mostBytes, tooLong);
  for await (const chunk of source) {
    for (const bytes of splitter.linesEndingIn(chunk)) yield { bytes, isEnded: true };
  }
  const rest = splitter.rest();
  if (rest.length > 0) yield { bytes: rest, isEnded: false };
}
