// Makes a run of past conversations. Files are streamed, and stored once all have been read.
import { basename } from 'node:path';
import { formatCount } from '#shared/base/figures.ts';
import { InputError, parseInput } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { assess, buildReport } from '#shared/report/build.ts';
import type { Report } from '#shared/report/schema.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { conversationOptionsSchema } from '#shared/run/options.ts';
import type { ConversationRecord } from '#shared/run/record.ts';
import type { Fact, TraceEvent } from '#shared/trace/events.ts';
import type { Context } from '../../context/context.ts';
import type { JobControl } from '../../context/control.ts';
import { commonRecord } from '../../trace/recorder.ts';
import { Redactor } from '../../trace/redactor.ts';
import { TooLarge, tooLarge } from '../../session-files/entries.ts';
import {
  sinkFor,
  type FormatReader,
  type ImportFormat,
  type LineReader,
} from '../../session-files/format.ts';
import { Omissions } from '../../session-files/omissions.ts';
import { filesOf, unreadable, type ImportFile } from '../../session-files/paths.ts';
import { IMPORT_FORMATS, readFile } from '../../session-files/read-file.ts';
import { readRecording } from '../replay/recording.ts';

const EVENTS_PER_ROW = 500;
const FILES_PER_PROGRESS = 200;

export interface ImportInput {
  paths: string[];
  minReuse?: number;
}

interface Reading {
  readerFor: (format: ImportFormat, path: string) => LineReader;
  omissions: Omissions;
  signal: AbortSignal;
}

function isRecording(path: string): Promise<boolean> {
  return readRecording(path).then(
    () => true,
    () => false,
  );
}

async function importFile(
  { path, isInFolder }: ImportFile,
  { readerFor, omissions, signal }: Reading,
): Promise<void> {
  const { isKnown, skipped } = await readFile(path, (format) => readerFor(format, path), signal);
  const [first] = skipped;
  if (isKnown) {
    for (const { code, number } of skipped) omissions.note(code, path, number);
  } else if (isInFolder && first?.code === 'line_too_long') {
    omissions.noteInFolder(first.code, path);
  } else if (isInFolder) {
    omissions.noteStray(first ? 'file_skipped' : 'file_empty', path);
  } else if (!first) {
    omissions.note('file_empty', path);
  } else if (first.code === 'line_too_long') {
    throw tooLarge(`${basename(path)}, line ${first.number},`, LIMITS.importLineBytes);
  } else if (await isRecording(path)) {
    throw new InputError(
      `${basename(path)} is a recording made by ACP Qualify, so it is replayed and not imported. In the console, choose Replay under Run and pick it under More options. On the command line, use run --recording FILE.`,
    );
  } else {
    const kinds = IMPORT_FORMATS.map(({ name }) => name).join(', or ');
    throw new InputError(
      `${basename(path)}, line ${first.number}: This line is in no known format. ACP Qualify imports JSON lines from ${kinds}. Nothing was imported.`,
    );
  }
}

/** A file that was named has to be read. One that only lies in a folder is left out, and named. */
function giveUpOn({ path, isInFolder }: ImportFile, error: unknown, omissions: Omissions): void {
  const isOfSystem = error instanceof Error && 'syscall' in error;
  if (isInFolder && isOfSystem) omissions.noteInFolder('file_unreadable', path);
  else if (isInFolder && error instanceof TooLarge) omissions.noteInFolder('file_too_large', path);
  else throw isOfSystem ? unreadable(path, error) : error;
}

export async function importFiles(
  { store, scrubber }: Context,
  { paths, minReuse }: ImportInput,
  { signal, onProgress }: JobControl,
): Promise<Report> {
  const omissions = new Omissions(scrubber);
  const files = filesOf(paths, omissions);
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
  const append = (fact: Fact, at: number | null): void => {
    const event = { ...fact, at };
    ledger.add(event);
    if (events.push(event) === EVENTS_PER_ROW) rows.push(JSON.stringify(events.splice(0)));
  };
  let file = 0;
  const sink = sinkFor(ledger, redactor, append, () => file);

  const readers = new Map<ImportFormat, FormatReader>();
  function readerFor(format: ImportFormat, path: string): LineReader {
    const reader = readers.get(format) ?? format.begin(sink);
    readers.set(format, reader);
    return reader.openFile(path);
  }
  for (const one of files) {
    file += 1;
    redactor.beginFile(String(file));
    if (file % FILES_PER_PROGRESS === 0)
      onProgress?.({
        activity: `Reading file ${formatCount(file)} of ${formatCount(files.length)}`,
      });
    await importFile(one, { readerFor, omissions, signal }).catch((error: unknown) =>
      giveUpOn(one, error, omissions),
    );
  }
  const strays = omissions.describeStrays();
  if (strays) onProgress?.({ warning: strays });
  if (readers.size === 0)
    throw new InputError(
      `${paths.map((path) => basename(path)).join(', ')} is empty, or holds no conversation.`,
    );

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
