// The one reader of Claude Code's session files, for imports and audits alike.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { crc32 } from 'node:zlib';
import { z } from 'zod';
import type { ClientKind } from '#shared/audit/rows.ts';
import { DISTINCTIVE_CHARACTERS } from '#shared/cache/continuation.ts';
import { RUNTIME_SETUP } from '#shared/requests/setup.ts';
import { textOf, type ContentBlock } from '#shared/thread/thread.ts';
import { blocksOfLine, isMessage, transcriptLineSchema } from '#shared/thread/transcript.ts';
import type { Circumstance } from '#shared/trace/events.ts';
import { wireText } from '#shared/trace/keep.ts';
import type { ApiMessage } from '#shared/trace/kept-sdk.ts';
import { COUNTERS, PROMPT_COUNTERS } from '#shared/trace/tokens.ts';
import { digest } from '../base/digest.ts';
import { isServiceId, type Redactor } from '../trace/redactor.ts';
import { isRpc, type JsonObject } from './entries.ts';
import { laterOf, type SessionAnswer, type SessionFacts, type SessionLine } from './facts.ts';

const lineSchema = transcriptLineSchema.extend({
  agentId: wireText,
  version: wireText,
  effort: wireText,
  entrypoint: wireText,
  requestId: wireText,
});
type Line = z.infer<typeof lineSchema>;

/** Compiling takes some milliseconds, which only a command that reads a file should pay. */
let compiledSchema: typeof lineSchema | undefined;

export function isSessionLine(line: JsonObject): boolean {
  return typeof line.type === 'string' && !isRpc(line);
}

function clientKindOf({ entrypoint }: Line): ClientKind {
  if (!entrypoint) return 'unknown';
  if (entrypoint === 'cli') return 'terminal';
  return /sdk|acp/.test(entrypoint) ? 'sdk' : 'app';
}

/** A line's `message`, of which nothing is checked yet. */
interface RawMessage {
  id?: unknown;
  usage?: Record<string, unknown> | null;
}

/** The lines of one message mostly come in a row, and only the fullest of them is worth checking. */
interface OpenAnswer {
  line: Line;
  raw: RawMessage;
  kept: SessionLine[];
  texts: string[];
  isForked: boolean;
  /** A question or a tool's result has come since its first line. */
  isFollowed?: boolean;
  /** The message before or after it has the same id. */
  isIdReused: boolean;
}

/** Some gateways give every answer the same id. */
function isAnotherMessage(open: OpenAnswer, line: Line, raw: RawMessage): boolean {
  if (open.raw.id !== raw.id) return true;
  if (line.requestId && open.line.requestId) return line.requestId !== open.line.requestId;
  const isOtherPrompt = PROMPT_COUNTERS.some(
    (name) => raw.usage?.[name] !== open.raw.usage?.[name],
  );
  return isOtherPrompt && open.isFollowed === true;
}

/** Where its id may not be its own, a message goes by what it holds, which a fork's copy holds too. */
function withUniqueId({ raw, texts, isIdReused }: OpenAnswer): RawMessage {
  if (!isIdReused && isServiceId(String(raw.id))) return raw;
  const counters = PROMPT_COUNTERS.map((counter) => raw.usage?.[counter]);
  return { ...raw, id: JSON.stringify([raw.id, counters, texts[0]]) };
}

/** A client that rebuilds a history writes answers that no request stands behind. */
function isMadeUp({ version }: Line, { id, usage }: RawMessage): boolean {
  if (typeof id !== 'string') return true;
  if (COUNTERS.some((counter) => usage?.[counter])) return false;
  return !version || COUNTERS.some((counter) => usage?.[counter] === 0);
}

function listsTools(attachment: unknown): boolean {
  return (attachment as { type?: unknown } | null | undefined)?.type === 'deferred_tools_delta';
}

function signIn(blocks: ContentBlock[]): Circumstance | undefined {
  if (blocks.some(({ name }) => name === 'ToolSearch')) return 'tool_loaded';
  return blocks.some(({ type }) => type === 'thinking') ? 'thinking' : undefined;
}

/** Takes one file's lines, in any order. */
export class SessionReader {
  readonly #path: string;
  readonly #redactor: Redactor;
  readonly #lines: SessionLine[] = [];
  readonly #answers = new Map<string, SessionAnswer>();
  /** The same few sessions and subagents come in every message. */
  readonly #digests = new Map<string, string>();
  #cwd: string | undefined;
  #open: OpenAnswer | undefined;
  /** A line's parent is mostly the line before it. */
  #last = { uuid: '', id: '' };

  constructor(path: string, redactor: Redactor) {
    this.#path = path;
    this.#redactor = redactor;
  }

  /** Takes a line for which `isSessionLine` holds. */
  add(raw: JsonObject): void {
    if (typeof raw.cwd === 'string') this.#cwd ??= raw.cwd;
    compiledSchema ??= z.compile(lineSchema);
    const line = compiledSchema.parse(raw);
    const parent = line.parentUuid ? this.#idOf(line.parentUuid) : null;
    const id = line.uuid ? this.#idOf(line.uuid) : '';
    const kept: SessionLine = {
      id,
      parent,
      at: Date.parse(line.timestamp ?? '') || null,
      kind: 'other',
    };
    this.#lines.push(kept);
    if (line.isCompactSummary || line.subtype === 'compact_boundary') kept.is_summary = true;
    if (kept.is_summary || line.subtype === 'microcompact_boundary') kept.kind = 'compaction';
    else if (line.type === 'attachment' && listsTools(raw.attachment)) kept.sign = 'tools_listed';
    else if (line.subtype === 'api_error') kept.kind = 'api_error';
    else if (!isMessage(line) || line.isMeta) return;
    else if (line.type === 'assistant') this.#readAnswer(line, kept, raw.forkedFrom !== undefined);
    else this.#readQuestion(line, kept);
  }

  facts(): SessionFacts {
    this.#closeAnswer();
    const folder = this.#redactor.scrubber.scrub(this.#cwd ?? 'unknown');
    return {
      project: digest(this.#cwd ?? ''),
      project_name: basename(folder.replaceAll('\\', '/')),
      born_at: statSync(this.#path).birthtimeMs,
      lines: this.#lines.filter(({ id }) => id),
      answers: [...this.#answers.values()],
    };
  }

  /** A line's uuid names nobody, so 52 bits of it do in place of a digest, which costs far more. */
  #idOf(uuid: string): string {
    if (uuid !== this.#last.uuid) this.#last = { uuid, id: `${crc32(uuid)}${uuid.slice(-5)}` };
    return this.#last.id;
  }

  #digestOf(id: string): string {
    const known = this.#digests.get(id) ?? digest(id);
    this.#digests.set(id, known);
    return known;
  }

  /** A shorter text matches no other, and could be guessed from its fingerprint. */
  #fingerprintOf(text: string): string {
    return text.length >= DISTINCTIVE_CHARACTERS ? this.#redactor.fingerprint(text) : '';
  }

  #readQuestion(line: Line, kept: SessionLine): void {
    const blocks = blocksOfLine(line);
    kept.kind = blocks.some(({ type }) => type === 'tool_result') ? 'tool_result' : 'prompt';
    if (this.#open) this.#open.isFollowed = true;
    if (kept.kind === 'prompt' && String(blocks[0]?.text).startsWith('[Request interrupted'))
      kept.sign = 'interrupted';
  }

  #readAnswer(line: Line, kept: SessionLine, isForked: boolean): void {
    const blocks = blocksOfLine(line);
    const text = textOf(blocks);
    const raw = Object(line.message) as RawMessage;
    if (isMadeUp(line, raw)) {
      kept.kind = 'made_up';
      if (text) kept.said = { fingerprint: this.#fingerprintOf(text), characters: text.length };
      return;
    }
    kept.kind = 'answer';
    const sign = signIn(blocks);
    if (sign) kept.sign = sign;
    const isIdReused = this.#open?.raw.id === raw.id;
    if (this.#open && isAnotherMessage(this.#open, line, raw)) {
      this.#open.isIdReused ||= isIdReused;
      this.#closeAnswer();
    }
    const open = (this.#open ??= { line, raw, kept: [], texts: [], isForked, isIdReused });
    open.raw = laterOf(open.raw, raw);
    open.kept.push(kept);
    if (!open.texts.includes(text)) open.texts.push(text);
  }

  #closeAnswer(): void {
    const open = this.#open;
    this.#open = undefined;
    if (!open) return;
    const message = this.#redactor.fromModel(withUniqueId(open));
    if (!message) return;
    const answer = this.#answers.get(message.id) ?? this.#newAnswer(open, message);
    answer.message = laterOf(answer.message, message);
    for (const kept of open.kept) {
      kept.answer = message.id;
      kept.id ||= message.id;
    }
    for (const text of open.texts) {
      const fingerprint = this.#fingerprintOf(text);
      if (fingerprint) answer.replies.push(fingerprint);
    }
  }

  #newAnswer({ line, isForked }: OpenAnswer, message: ApiMessage): SessionAnswer {
    const redactor = this.#redactor;
    const answer: SessionAnswer = {
      message,
      replies: [],
      session: this.#digestOf(line.sessionId ?? ''),
      client: clientKindOf(line),
      agent: line.isSidechain ? this.#digestOf(line.agentId ?? '') : null,
      setup: {},
    };
    if (line.version) answer.setup[RUNTIME_SETUP.version] = redactor.word(line.version);
    if (line.effort) answer.setup.effort = redactor.word(line.effort);
    if (isForked) answer.is_copy = true;
    this.#answers.set(message.id, answer);
    return answer;
  }
}
