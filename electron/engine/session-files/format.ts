import type { Warning } from '#shared/messages/warnings.ts';
import type { Ledger } from '#shared/requests/ledger.ts';
import type { Fact } from '#shared/trace/events.ts';
import type { JsonObject } from './entries.ts';
import type { Redactor } from '../trace/redactor.ts';
import { Tap } from '../trace/tap.ts';

export interface ImportSink {
  redactor: Redactor;
  append: (fact: Fact, at: number | null) => void;
  /** For a file of ACP messages. `timeOfLine` is for one whose lines have their own times. */
  openConnection: (timeOfLine?: () => number | null) => Tap;
}

/** `append` has to add each fact to `ledger`. `fileNumber` gives that of the file being read. */
export function sinkFor(
  ledger: Ledger,
  redactor: Redactor,
  append: ImportSink['append'],
  fileNumber: () => number,
): ImportSink {
  return {
    redactor,
    append,
    openConnection(timeOfLine) {
      const sink = { append: (fact: Fact): void => append(fact, timeOfLine?.() ?? null) };
      return new Tap(ledger.connections.length, redactor, sink, { file: fileNumber() });
    },
  };
}

export interface LineReader {
  /** Throws an InputError for a line that it cannot use. */
  read: (line: JsonObject) => void;
  end: () => void;
}

export interface FormatReader {
  openFile: (path: string) => LineReader;
  /** For once all files are read. Returns the version of Claude Code, if they name one. */
  finish?: () => string | undefined;
}

/** A kind of file. Supporting another takes one more of these in `IMPORT_FORMATS`. */
export interface ImportFormat {
  name: string;
  matches: (line: JsonObject) => boolean;
  /** What a report on such files has to say. */
  warning?: Warning;
  /** Starts on an import. */
  begin: (sink: ImportSink) => FormatReader;
}
