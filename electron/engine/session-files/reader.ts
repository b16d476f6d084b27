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
import { COUNTERS } from '#shared/trace/tokens.ts';
import { digest } from '../base/digest.ts';
import type { Redactor } from '../trace/redactor.ts';
import { isRpc, type JsonObject } from './entries.ts';
import { laterOf, type SessionAnswer, type SessionFacts, type SessionLine } from './facts.ts';

const lineSchema = transcriptLineSchema.extend({
  agentId: wireText,
  version: wireText,
  effort: wireText,
  entrypoint: wireText,
});
type Line = z.infer<typeof lineSchema>;

/** Compiling takes some milliseconds, which only a command that reads a file should pay. */
let compiledSchema: typeof lineSchema | undefined;

const COMPACTIONS = ['compact_boundary', 'microcompact_boundary'];

export function isSessionLine(line: JsonObject): boolean {
  return typeof line.type === 'string' && !isRpc(line);
}

/** A line's uuid names nobody, so 52 bits of it do in place of a digest, which costs far more. */
function shortened(uuid: string): string {
  return `${crc32(uuid)}${uuid.slice(-5)}`;
}

function clientKindOf({ entrypoint }: Line): ClientKind {
  if (!entrypoint) return 'unknown';
  if (entrypoint === 'cli') return 'terminal';
  return /sdk|acp/.test(entrypoint) ? 'sdk' : 'app';
}

/** A client that rebuilds a history writes answers that no request stands behind. */
function isMadeUp({ version }: Line, { usage }: ApiMessage): boolean {
  if (COUNTERS.some((counter) => usage?.[counter])) return false;
  return !version || COUNTERS.some((counter) => usage?.[counter] === 0);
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

  constructor(path: string, redactor: Redactor) {
    this.#path = path;
    this.#redactor = redactor;
  }

  /** Takes a line for which `isSessionLine` holds. */
  add(raw: JsonObject): void {
    if (typeof raw.cwd === 'string') this.#cwd ??= raw.cwd;
    compiledSchema ??= z.compile(lineSchema);
    const line = compiledSchema.parse(raw);
    const kept: SessionLine = {
      id: line.uuid ? shortened(line.uuid) : '',
      parent: line.parentUuid ? shortened(line.parentUuid) : null,
      at: Date.parse(line.timestamp ?? '') || null,
      kind: 'other',
    };
    if (line.isCompactSummary || COMPACTIONS.includes(line.subtype ?? '')) kept.kind = 'compaction';
    else if (line.subtype === 'api_error') kept.kind = 'api_error';
    else if (!isMessage(line) || line.isMeta) kept.kind = 'other';
    else if (line.type === 'assistant') this.#readAnswer(line, kept, 'forkedFrom' in raw);
    else this.#readQuestion(line, kept);
    kept.id ||= kept.answer ?? '';
    if (kept.id) this.#lines.push(kept);
  }

  facts(): SessionFacts {
    const folder = this.#redactor.scrubber.scrub(this.#cwd ?? 'unknown');
    return {
      project: digest(this.#cwd ?? ''),
      project_name: basename(folder.replaceAll('\\', '/')),
      born_at: statSync(this.#path).birthtimeMs,
      lines: this.#lines,
      answers: [...this.#answers.values()],
    };
  }

  #digestOf(id: string): string {
    const known = this.#digests.get(id) ?? digest(id);
    this.#digests.set(id, known);
    return known;
  }

  #readQuestion(line: Line, kept: SessionLine): void {
    const blocks = blocksOfLine(line);
    kept.kind = blocks.some(({ type }) => type === 'tool_result') ? 'tool_result' : 'prompt';
    if (kept.kind === 'prompt' && String(blocks[0]?.text).startsWith('[Request interrupted'))
      kept.sign = 'interrupted';
  }

  #readAnswer(line: Line, kept: SessionLine, isForked: boolean): void {
    const blocks = blocksOfLine(line);
    const text = textOf(blocks);
    const message = this.#redactor.fromModel(line.message);
    // A shorter text matches no other, and could be guessed from its fingerprint.
    const fingerprint =
      text.length >= DISTINCTIVE_CHARACTERS ? this.#redactor.fingerprint(text) : '';
    if (!message || isMadeUp(line, message)) {
      kept.kind = 'made_up';
      if (text) kept.said = { fingerprint, characters: text.length };
      return;
    }
    kept.kind = 'answer';
    kept.sign = signIn(blocks);
    kept.answer = message.id;
    const answer = this.#answers.get(message.id) ?? this.#newAnswer(line, message, isForked);
    answer.message = laterOf(answer.message, message);
    if (fingerprint && !answer.replies.includes(fingerprint)) answer.replies.push(fingerprint);
  }

  #newAnswer(line: Line, message: ApiMessage, isForked: boolean): SessionAnswer {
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
    if (isForked) answer.is_forked = true;
    this.#answers.set(message.id, answer);
    return answer;
  }
}
