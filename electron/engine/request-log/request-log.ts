// Claude Code's own log of one adapter's requests. Its files hold prompts and account identifiers,
// so they lie in the run's private folder, and each is removed as soon as it has been read.
import {
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  statSync,
  watch,
  type FSWatcher,
} from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { tryJson } from '#shared/base/input.ts';
import {
  BODY_LOG_VARIABLE,
  DEBUG_FILE,
  SIDE_QUERY,
  isRequestFile,
  linesSince,
  readDebugLog,
} from '../guard/log-folder.ts';
import { remove } from '../platform/remove.ts';
import { PromptCache } from '../simulator/cache.ts';
import { blocksOf, requestSchema, type MessagesRequest } from '../simulator/prompt.ts';
import { purposeOf } from '../simulator/purpose.ts';
import { seeRequest } from '../simulator/seen-request.ts';
import { storing } from '../store/database.ts';
import { PromptTap } from '../trace/prompt-tap.ts';

/** Claude Code gives a large debug log this name, and begins a new one. */
const ROTATED_FILE = 'debug.1.txt';

const indexLineSchema = z.object({ request_file: z.string(), message_id: z.string() });

interface RequestFile {
  name: string;
  body: MessagesRequest;
  at: number;
}

export interface LogReader {
  prompts: PromptTap;
  /** One for the whole run, as the service has. */
  cache: PromptCache;
  /** Follows each read that found something. */
  onChange: () => void;
}

export class RequestLog {
  readonly folder: string;
  /** What a session's environment needs, and the file for its option `debugFile`. */
  readonly env: Record<string, string>;
  readonly debugFile: string;
  debugOffset = 0;
  hasDebugLines = false;
  /** Side queries aside, each request should have a file and a line in the debug log. */
  files = 0;
  lines = 0;
  readonly #connection: number;
  readonly #reader: LogReader;
  readonly #watcher: FSWatcher;
  #noted = 0;
  #indexOffset = 0;
  /** A suggestion gets its file, and can still be dropped before it leaves. */
  #suggestion: RequestFile | undefined;
  #suggestionsLeft = 0;

  constructor(folder: string, connection: number, reader: LogReader) {
    this.folder = folder;
    this.env = { [BODY_LOG_VARIABLE]: `file:${folder}`, CLAUDE_CODE_DEBUG_LOG_LEVEL: 'debug' };
    this.debugFile = join(folder, DEBUG_FILE);
    this.#connection = connection;
    this.#reader = reader;
    storing(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
    this.#watcher = watch(folder, () => this.read()).on('error', () => {});
  }

  /** Call it before each message of the adapter's too, so that a request comes before its answer. */
  read(): void {
    if (!existsSync(this.folder)) return;
    const files = readdirSync(this.folder)
      .filter((name) => name.endsWith('.json'))
      .map((name) => ({ name, at: Math.floor(statSync(join(this.folder, name)).mtimeMs) }))
      .toSorted(
        (a, b) => a.at - b.at || Number(isRequestFile(b.name)) - Number(isRequestFile(a.name)),
      );
    for (const { name, at } of files) this.#readFile(name, at);
    this.#readIndex();
    const departures = this.#readDebugLog();
    if (files.length + departures > 0) this.#reader.onChange();
  }

  /** This many requests are known to have left, so any of them that has no file yet is counted without one. */
  countWithoutFiles(known: number): void {
    if (this.#noted >= known) return;
    while (this.#noted < known) this.#note(undefined);
    this.#reader.onChange();
  }

  /** For once Claude Code is gone. A file that still cannot be read was cut short, as on a full disk. */
  close(): void {
    this.#watcher.close();
    this.read();
    const cut = existsSync(this.folder) ? readdirSync(this.folder).filter(isRequestFile) : [];
    this.countWithoutFiles(Math.max(this.lines, this.files + cut.length));
    remove(this.folder);
  }

  #readFile(name: string, at: number): void {
    const path = join(this.folder, name);
    const raw = tryJson(z.looseObject({}), readFileSync(path, 'utf8'));
    // It is still being written.
    if (!raw) return;
    remove(path);
    if (!isRequestFile(name)) return this.#reader.prompts.onLoggedResponse(this.#connection, raw);
    const body = requestSchema.safeParse(raw).data;
    const mayBeDropped =
      body && existsSync(this.debugFile) && purposeOf(body, blocksOf(body), false) === 'suggestion';
    if (mayBeDropped) this.#suggestion = { body, at, name };
    else this.#noteFile(body && { body, at, name });
  }

  #readIndex(): void {
    const { text, offset } = linesSince(join(this.folder, 'index.jsonl'), this.#indexOffset);
    this.#indexOffset = offset;
    for (const line of text.split('\n').filter(Boolean)) {
      const entry = tryJson(indexLineSchema, line);
      if (entry) this.#reader.prompts.onIndexed(entry.request_file, entry.message_id);
    }
  }

  #noteFile(file: RequestFile | undefined): void {
    this.files += 1;
    this.#note(file);
  }

  #note(file: RequestFile | undefined): void {
    const { prompts, cache } = this.#reader;
    this.#noted += 1;
    if (!file) return prompts.onRequestWithoutBody(this.#connection, { is_body_lost: true });
    const { name, body, at } = file;
    prompts.onLoggedRequest(this.#connection, seeRequest(cache, body, at), at, name);
  }

  /** Returns how many requests it found. */
  #readDebugLog(): number {
    const sources = this.#newSources();
    for (const source of sources) {
      if (source === SIDE_QUERY) this.#reader.prompts.onRequestWithoutBody(this.#connection);
      else this.lines += 1;
      if (source === 'prompt_suggestion') this.#suggestionsLeft += 1;
    }
    if (this.#suggestion && this.#suggestionsLeft > 0) {
      this.#noteFile(this.#suggestion);
      this.#suggestion = undefined;
      this.#suggestionsLeft -= 1;
    }
    return sources.length;
  }

  #newSources(): string[] {
    const rotated = join(this.folder, ROTATED_FILE);
    const earlier: string[] = [];
    if (existsSync(rotated)) {
      earlier.push(...readDebugLog(rotated, this.debugOffset).sources);
      remove(rotated);
      this.debugOffset = 0;
    }
    const { sources, offset } = readDebugLog(this.debugFile, this.debugOffset);
    this.debugOffset = offset;
    this.hasDebugLines ||= offset > 0;
    return [...earlier, ...sources];
  }
}
