// Claude Code's own log of one adapter's requests. Its files hold prompts and account identifiers,
// so they lie in the run's private folder, and each is removed as soon as it has been read.
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  readdirSync,
  statSync,
  watch,
  type FSWatcher,
} from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { tryJson } from '#shared/input.ts';
import { remove } from '../../platform/remove.ts';
import { PromptCache } from '../../simulator/cache.ts';
import { blocksOf, requestSchema, type MessagesRequest } from '../../simulator/prompt.ts';
import { purposeOf } from '../../simulator/purpose.ts';
import { seeRequest } from '../../simulator/seen-request.ts';
import { storing } from '../../store/database.ts';
import { PromptTap } from '../../trace/prompt-tap.ts';

const DEBUG_FILE = 'debug.txt';

/**
 * The bodies leave out permission checks, and include suggestions that were dropped before they
 * left. The debug log has a line for each request as it really leaves.
 */
const DEPARTURE =
  /^\S+ \[DEBUG\] \[API REQUEST\] \/v1\/messages (?:\S+ )?source=(side_query|prompt_suggestion)$/gm;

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
  readonly #connection: number;
  readonly #reader: LogReader;
  readonly #watcher: FSWatcher;
  #debugOffset = 0;
  #suggestion: { body: MessagesRequest; at: number } | undefined;
  #suggestionsLeft = 0;

  constructor(folder: string, connection: number, reader: LogReader) {
    this.folder = folder;
    this.env = { OTEL_LOG_RAW_API_BODIES: `file:${folder}` };
    this.debugFile = join(folder, DEBUG_FILE);
    this.#connection = connection;
    this.#reader = reader;
    storing(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
    this.#watcher = watch(folder, () => this.read()).on('error', () => {});
  }

  /** Call it before each message of the adapter's too, so that a request comes before its answer. */
  read(isLast = false): void {
    if (!existsSync(this.folder)) return;
    const files = readdirSync(this.folder)
      .filter((name) => name.endsWith('.json'))
      .map((name) => ({ name, at: Math.floor(statSync(join(this.folder, name)).mtimeMs) }))
      .toSorted((a, b) => a.at - b.at || Number(isResponse(a.name)) - Number(isResponse(b.name)));
    for (const { name, at } of files) this.#readFile(name, at, isLast);
    // It names the session, and is not needed.
    remove(join(this.folder, 'index.jsonl'));
    const departures = this.#readDebugLog();
    if (files.length + departures > 0) this.#reader.onChange();
  }

  /** For once the runtime is gone. */
  close(): void {
    this.#watcher.close();
    this.read(true);
    remove(this.folder);
  }

  #readFile(name: string, at: number, isLast: boolean): void {
    const path = join(this.folder, name);
    const raw = tryJson(z.looseObject({}), readFileSync(path, 'utf8'));
    // It is still being written.
    if (!raw && !isLast) return;
    remove(path);
    if (isResponse(name)) return this.#reader.prompts.onLoggedResponse(this.#connection, raw);
    const body = requestSchema.safeParse(raw).data;
    const mayBeDropped =
      body && existsSync(this.debugFile) && purposeOf(body, blocksOf(body), false) === 'suggestion';
    if (mayBeDropped) this.#suggestion = { body, at };
    else this.#note(body, at);
  }

  #note(body: MessagesRequest | undefined, at: number): void {
    const { prompts, cache } = this.#reader;
    prompts.onLoggedRequest(this.#connection, body ? seeRequest(cache, body, at) : null, at);
  }

  /** Returns how many requests it found. */
  #readDebugLog(): number {
    const sources = [...this.#newDebugLines().matchAll(DEPARTURE)].map(([, source]) => source);
    for (const source of sources) {
      if (source === 'side_query') this.#note(undefined, Date.now());
      else this.#suggestionsLeft += 1;
    }
    if (this.#suggestion && this.#suggestionsLeft > 0) {
      this.#note(this.#suggestion.body, this.#suggestion.at);
      this.#suggestion = undefined;
      this.#suggestionsLeft -= 1;
    }
    return sources.length;
  }

  #newDebugLines(): string {
    const size = statSync(this.debugFile, { throwIfNoEntry: false })?.size ?? 0;
    if (size <= this.#debugOffset) return '';
    const bytes = Buffer.alloc(size - this.#debugOffset);
    const descriptor = openSync(this.debugFile, 'r');
    readSync(descriptor, bytes, { position: this.#debugOffset });
    closeSync(descriptor);
    const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
    this.#debugOffset += whole.length;
    return whole.toString();
  }
}

function isResponse(name: string): boolean {
  return name.endsWith('.response.json');
}
