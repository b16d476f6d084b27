// Makes a run of past conversations. Files are streamed, and stored once all have been read.
import { basename } from 'node:path';
import { formatCount } from '#shared/base/figures.ts';
import { InputError, parseInput } from '#shared/base/input.ts';
import { assess, buildReport } from '#shared/report/build.ts';
import type { Report } from '#shared/report/schema.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { conversationOptionsSchema } from '#shared/run/options.ts';
import type { ConversationRecord } from '#shared/run/record.ts';
import type { Fact, TraceEvent } from '#shared/trace/events.ts';
import { stopOf, type Context } from '../../context/context.ts';
import type { JobControl } from '../../context/control.ts';
import { commonRecord } from '../../trace/recorder.ts';
import { Redactor } from '../../trace/redactor.ts';
import { Tap } from '../../trace/tap.ts';
import { JP_LOG, RPC_LOG, ZED_LOG } from './acp-logs.ts';
import { entriesIn, type JsonObject } from '../../session-files/entries.ts';
import type { FormatReader, ImportFormat, ImportSink, LineReader } from './format.ts';
import { Omissions } from '../../session-files/omissions.ts';
import { filesOf, unreadable, type ImportFile } from '../../session-files/paths.ts';
import { SESSION_FILE } from './session-file.ts';
import { STREAM_JSON } from './stream-json.ts';

const IMPORT_FORMATS = [JP_LOG, ZED_LOG, RPC_LOG, STREAM_JSON, SESSION_FILE];
const EVENTS_PER_ROW = 500;
const FILES_PER_PROGRESS = 200;
/** A file whose first lines are all of no known kind is some other file. */
const MOST_LEADING_LINES = 20;

export interface ImportInput {
  paths: string[];
  minReuse?: number;
}

interface Reading {
  readerFor: (format: ImportFormat, path: string) => LineReader;
  omissions: Omissions;
  signal: AbortSignal;
}

/** False for a line that is damaged. */
function takes(reader: LineReader, value: JsonObject, path: string, line: number): boolean {
  try {
    reader.read(value);
    return true;
  } catch (error) {
    if (error instanceof RangeError)
      throw new InputError(
        `${basename(path)}, line ${line}, is nested too deeply. Nothing was imported.`,
      );
    if (error instanceof InputError) return false;
    throw error;
  }
}

async function importFile(
  { path, isInFolder }: ImportFile,
  { readerFor, omissions, signal }: Reading,
): Promise<void> {
  let open: { format: ImportFormat; reader: LineReader } | undefined;
  const damaged: number[] = [];
  let cut: number | undefined;
  const isOtherFile = (): boolean => !open && damaged.length === MOST_LEADING_LINES;
  for await (const entries of entriesIn(path)) {
    if (signal.aborted) throw stopOf(signal);
    for (const { number, value, isCut } of entries) {
      if (isOtherFile()) break;
      const format = value && (open?.format ?? IMPORT_FORMATS.find((one) => one.matches(value)));
      const isKnown = value && format?.matches(value);
      if (format && isKnown) open ??= { format, reader: readerFor(format, path) };
      if (isCut) cut = number;
      if (!isKnown || !open || !takes(open.reader, value, path, number)) damaged.push(number);
    }
    if (isOtherFile()) break;
  }
  if (open) {
    open.reader.end();
    for (const number of damaged)
      omissions.note(number === cut ? 'line_cut' : 'line_damaged', path, number);
  } else if (isInFolder) {
    omissions.noteStray(damaged.length === 0 ? 'file_empty' : 'file_skipped', path);
  } else if (damaged.length === 0) {
    omissions.note('file_empty', path);
  } else {
    const kinds = IMPORT_FORMATS.map(({ name }) => name).join(', or of ');
    throw new InputError(
      `${basename(path)}, line ${damaged[0]}: It is no line of ${kinds}, as JSON in UTF-8. Nothing was imported.`,
    );
  }
}

export async function importFiles(
  { store, scrubber }: Context,
  { paths, minReuse }: ImportInput,
  { signal, onProgress }: JobControl,
): Promise<Report> {
  const files = await filesOf(paths);
  const options = parseInput(
    conversationOptionsSchema,
    { mode: 'imported', min_reuse: minReuse },
    'The import’s options',
  );
  const begun = commonRecord({});

  // As text, the events take a fraction of the memory.
  const rows: string[] = [];
  const events: TraceEvent[] = [];
  const ledger = new Ledger();
  const redactor = new Redactor(scrubber, 'third_party');
  const append = (fact: Fact, at: number | null = null): void => {
    const event = { ...fact, at };
    ledger.add(event);
    if (events.push(event) === EVENTS_PER_ROW) rows.push(JSON.stringify(events.splice(0)));
  };
  let file = 0;
  const sink: ImportSink = {
    redactor,
    append,
    openConnection: () => new Tap(ledger.connections.length, redactor, { append }, { file }),
  };

  const readers = new Map<ImportFormat, FormatReader>();
  function readerFor(format: ImportFormat, path: string): LineReader {
    const reader = readers.get(format) ?? format.begin(sink);
    readers.set(format, reader);
    return reader.openFile(path);
  }
  const omissions = new Omissions(scrubber);
  for (const one of files) {
    redactor.beginFile((file += 1));
    if (file % FILES_PER_PROGRESS === 0)
      onProgress?.({
        activity: `Reading file ${formatCount(file)} of ${formatCount(files.length)}`,
      });
    await importFile(one, { readerFor, omissions, signal }).catch((error: unknown) => {
      throw error instanceof Error && 'syscall' in error ? unreadable(one.path, error) : error;
    });
  }
  if (readers.size === 0)
    throw new InputError(
      `${paths.map((path) => basename(path)).join(', ')} is empty, or holds no conversation.`,
    );

  const strays = omissions.describeStrays();
  if (strays) onProgress?.({ warning: strays });

  const versions = [...readers.values()].map(({ finish }) => finish?.());
  const { connections } = ledger;
  const record: ConversationRecord = {
    ...begun,
    kind: 'import',
    options,
    notices: [
      ...omissions.warnings(),
      ...[...readers.keys()].flatMap(({ warning }) => warning ?? []),
    ],
    runtime: {
      ...begun.runtime,
      adapter: connections.find(({ agent_version }) => agent_version)?.agent_version ?? null,
      claude_code:
        [...connections.map((one) => one.claude_code_version), ...versions].find(Boolean) ?? null,
    },
    ended_at: new Date().toISOString(),
  };
  readers.clear();
  const assessment = assess(record, ledger);
  const report = buildReport(record, ledger, [], [], assessment);
  store.database.transaction(() => {
    store.runs.save(record, report);
    store.requests.replaceOfRun(record, ledger, assessment.judged);
    for (const row of [...rows, JSON.stringify(events)]) store.runs.append(record.id, row);
  });
  return report;
}
