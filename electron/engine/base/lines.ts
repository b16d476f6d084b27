export interface Line {
  bytes: Buffer;
  /** Whether a line break followed. */
  isEnded: boolean;
}

const NEWLINE = 0x0a;

/** Node's own readline has no limit on the length of a line, and would hold a file with none whole. */
export class LineSplitter {
  readonly #mostBytes: number;
  readonly #onTooLong: () => void;
  #parts: Buffer[] = [];
  #size = 0;

  /** Unless `onTooLong` throws, such a line comes out empty. */
  constructor(mostBytes: number, onTooLong: () => void) {
    this.#mostBytes = mostBytes;
    this.#onTooLong = onTooLong;
  }

  /** The lines that end in this chunk. */
  *linesEndingIn(chunk: Buffer): Generator<Buffer> {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, end < 0 ? chunk.length : end);
      const didFit = this.#size <= this.#mostBytes;
      this.#size += part.length;
      if (this.#size <= this.#mostBytes) {
        // The caller may use its chunk again, so the start of a line that goes on is copied.
        this.#parts.push(end < 0 ? Buffer.from(part) : part);
      } else if (didFit) {
        this.#parts = [];
        this.#onTooLong();
      }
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
  const splitter = new LineSplitter(mostBytes, () => {
    throw tooLong();
  });
  for await (const chunk of source) {
    for (const bytes of splitter.linesEndingIn(chunk)) yield { bytes, isEnded: true };
  }
  const rest = splitter.rest();
  if (rest.length > 0) yield { bytes: rest, isEnded: false };
}
