// Makes a run of recorded conversations. Files are streamed, and stored only if all can be read.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { z } from 'zod';
import { unique } from '#shared/collections.ts';
import { formatCount } from '#shared/figures.ts';
import { InputError, messageOf, parseInput, tryJson } from '#shared/input.ts';
import { LIMITS } from '#shared/limits.ts';
import { buildReport } from '#shared/report/build.ts';
import type { Report } from '#shared/report/schema.ts';
import { conversationOptionsSchema } from '#shared/run/options.ts';
import type { ConversationRecord } from '#shared/run/record.ts';
import type { TraceEvent } from '#shared/trace/events.ts';
import { Ledger } from '#shared/trace/ledger.ts';
import { stopOf, type Context } from '../../context.ts';
import { linesOf } from '../../lines.ts';
import { commonRecord } from '../../trace/recorder.ts';
import { Redactor } from '../../trace/redactor.ts';
import { Tap } from '../../trace/tap.ts';
import { JP_LOG, RPC_LOG } from './acp-logs.ts';
import type { ImportFormat, ImportSink, JsonObject, LineReader } from './format.ts';
import { SESSION_FILE } from './session-file.ts';

const IMPORT_FORMATS = [JP_LOG, RPC_LOG, SESSION_FILE];
const EVENTS_PER_ROW = 500;

export interface ImportInput {
  paths: string[];
  minReuse?: number;
}

async function refuseOversize(paths: string[]): Promise<void> {
  for (const path of paths) {
    const stats = await stat(path).catch((error: unknown) => {
      throw new InputError(`${basename(path)} cannot be read: ${messageOf(error)}`);
    });
    if (stats.isDirectory())
      throw new InputError(`${basename(path)} is a folder. Give the files in it.`);
    if (stats.size > LIMITS.importBytes) throw tooLarge(path);
  }
}

function tooLarge(path: string): InputError {
  return new InputError(
    `${basename(path)} is larger than the limit of ${formatCount(LIMITS.importBytes)} bytes.`,
  );
}

function parseLine(text: string): JsonObject | null {
  return tryJson(
    z.custom<JsonObject>((value) => typeof value === 'object' && !Array.isArray(value)),
    text,
  );
}

/** Returns the number of a last line that was cut short. */
async function importFile(
  path: string,
  readerFor: (format: ImportFormat) => LineReader,
  signal: AbortSignal,
): Promise<number | null> {
  const decoder = new TextDecoder();
  let open: { format: ImportFormat; reader: LineReader } | undefined;
  let cut: number | null = null;
  let [number, size] = [0, 0];
  const bad = (line: number, problem: string): InputError =>
    new InputError(`${basename(path)}, line ${line}: ${problem}. Nothing was imported.`);
  const tooLong = (): Error =>
    bad(number + 1, `It is longer than ${formatCount(LIMITS.importLineBytes)} bytes`);

  for await (const { bytes } of linesOf(createReadStream(path), LIMITS.importLineBytes, tooLong)) {
    if (signal.aborted) throw stopOf(signal);
    // A pipe has no size to ask for beforehand.
    if ((size += bytes.length) > LIMITS.importBytes) throw tooLarge(path);
    number += 1;
    const text = decoder.decode(bytes).trim();
    if (!text) continue;
    if (cut !== null) throw bad(cut, 'It is not valid JSON');
    const line = parseLine(text);
    if (!line) {
      if (!open || !text.startsWith('{'))
        throw bad(number, 'It is not a JSON object on one line, in UTF-8');
      cut = number;
      continue;
    }
    const format = open?.format ?? IMPORT_FORMATS.find((one) => one.matches(line));
    if (!format?.matches(line)) {
      throw bad(
        number,
        `It is no line of ${format?.name ?? IMPORT_FORMATS.map(({ name }) => name).join(', or of ')}`,
      );
    }
    open ??= { format, reader: readerFor(format) };
    try {
      open.reader.read(line);
    } catch (error) {
      throw error instanceof InputError ? bad(number, error.message) : error;
    }
  }
  if (!open) throw new InputError(`${basename(path)} is empty.`);
  open.reader.end();
  return cut;
}

export async function importFiles(
  { store, scrubber }: Context,
  { paths, minReuse }: ImportInput,
  signal: AbortSignal,
): Promise<Report> {
  await refuseOversize(paths);
  const options = parseInput(
    conversationOptionsSchema,
    { mode: 'imported', min_reuse: minReuse },
    'The import’s options',
  );
  const record: ConversationRecord = {
    ...commonRecord({}),
    kind: 'import',
    options,
    exit_code: null,
  };

  // As text, the events take a fraction of the memory.
  const rows: string[] = [];
  const events: TraceEvent[] = [];
  const ledger = new Ledger();
  const sink: ImportSink = {
    redactor: new Redactor(scrubber, 'third_party'),
    append(fact, at = null) {
      const event = { ...fact, at };
      ledger.add(event);
      if (events.push(event) === EVENTS_PER_ROW) rows.push(JSON.stringify(events.splice(0)));
    },
    openConnection: () => new Tap(ledger.connections.length, sink.redactor, sink),
  };
  const begun = new Map<ImportFormat, () => LineReader>();
  function readerFor(format: ImportFormat): LineReader {
    const begin = begun.get(format) ?? format.begin(sink);
    begun.set(format, begin);
    return begin();
  }

  for (const [index, path] of unique(paths.map((one) => resolve(one))).entries()) {
    const cut = await importFile(path, readerFor, signal).catch((error: unknown) => {
      throw error instanceof Error && 'syscall' in error
        ? new InputError(`${basename(path)} cannot be read: ${error.message}`)
        : error;
    });
    // A file's name can be a session's id, so the report gives its number.
    if (cut)
      record.notices.push({
        code: 'line_cut',
        message: `The last line of file ${index + 1}, line ${cut}, was cut short and left out.`,
      });
  }
  begun.forEach((_, { notice }) => notice && record.notices.push(notice));
  begun.clear();

  const versioned = ledger.connections.find(({ agent_version }) => agent_version);
  const claude_code =
    ledger.connections.find((one) => one.claude_code_version)?.claude_code_version ?? null;
  record.runtime = { ...record.runtime, adapter: versioned?.agent_version ?? null, claude_code };
  record.ended_at = new Date().toISOString();
  const report = buildReport(record, ledger, []);
  store.database.transaction(() => {
    store.runs.save(record, report);
    for (const row of [...rows, JSON.stringify(events)]) store.runs.append(record.id, row);
  });
  return report;
}
