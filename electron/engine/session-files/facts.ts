// All that is kept of one of Claude Code's session files. It holds no text but the project's name.
import { deflateSync, inflateSync } from 'node:zlib';
import type { ClientKind } from '#shared/audit/rows.ts';
import { unique } from '#shared/base/collections.ts';
import type { Circumstance, Gaps } from '#shared/trace/events.ts';
import type { ApiMessage } from '#shared/trace/kept-sdk.ts';
import { PROMPT_COUNTERS, type Tokens } from '#shared/trace/tokens.ts';

export interface SessionLine {
  id: string;
  parent: string | null;
  at: number | null;
  /** "made_up" is an answer that a client wrote, and that no request stands behind. */
  kind: 'prompt' | 'tool_result' | 'answer' | 'made_up' | 'compaction' | 'api_error' | 'other';
  sign?: Circumstance;
  /** A compaction that took a request, as clearing old tool results does not. */
  is_summary?: true;
  /** For a made-up answer, the fingerprint and length of its words. */
  said?: { fingerprint: string; characters: number };
  /** The id of the message that it is a part of. */
  answer?: string;
}

/** A model's message, which can span several lines. */
export interface SessionAnswer {
  message: ApiMessage;
  /** The fingerprints of its words, by which a rebuilt history is matched. */
  replies: string[];
  session: string;
  client: ClientKind;
  /** Null in the main conversation. */
  agent: string | null;
  setup: Record<string, string>;
  /** A fork copied it from another session, or it is in a log and may have a session file too. */
  is_copy?: true;
  /** These four are of a log's requests. */
  is_logged?: true;
  gaps?: Partial<Gaps>;
  is_compaction?: true;
  claimed?: Tokens;
}

export interface SessionFacts {
  /** A digest of its working folder, and that folder's name. */
  project: string;
  project_name: string;
  /** When the file was made. Of two files with one message, the older is the original. */
  born_at: number;
  lines: SessionLine[];
  answers: SessionAnswer[];
}

/** For the store. Plain JSON would take an eighth of the files' own size, and longer to save. */
export function packFacts(facts: SessionFacts): Uint8Array {
  return deflateSync(JSON.stringify(facts), { level: 1 });
}

/** Null if they were damaged in the store. */
export function unpackFacts(packed: Uint8Array): SessionFacts | null {
  try {
    return JSON.parse(inflateSync(packed).toString()) as SessionFacts;
  } catch {
    return null;
  }
}

/** Only the last line of a message may have its final output count. */
export function laterOf<Message extends { usage?: { output_tokens?: unknown } | null }>(
  a: Message,
  b: Message,
): Message {
  const outputOf = ({ usage }: Message): number => Number(usage?.output_tokens) || 0;
  return outputOf(b) >= outputOf(a) ? b : a;
}

function promptSizeOf({ message }: SessionAnswer): string {
  return PROMPT_COUNTERS.map((counter) => message.usage?.[counter]).join();
}

/** What was read of a file before stays, even if the file no longer has it. */
export function withEarlier(facts: SessionFacts, earlier: SessionFacts): SessionFacts {
  const present = new Set(facts.answers.map(({ message }) => message.id));
  const missing = earlier.answers.filter(({ message }) => !present.has(message.id));
  if (missing.length === 0) return facts;
  // Newer rules can give a message another id, and it must not count twice for that.
  const known = new Set(earlier.answers.map(({ message }) => message.id));
  const renamed = new Set(
    facts.answers.filter(({ message }) => !known.has(message.id)).map(promptSizeOf),
  );
  const gone = missing.filter((answer) => !renamed.has(promptSizeOf(answer)));
  if (gone.length === 0) return facts;
  const ids = new Set(facts.lines.map(({ id }) => id));
  const goneLines = earlier.lines.filter(({ id }) => !ids.has(id));
  return {
    ...earlier,
    lines: [...goneLines, ...facts.lines],
    answers: [...gone, ...facts.answers],
  };
}

function sessionsOf({ answers }: SessionFacts): string[] {
  return unique(answers.map(({ session }) => session));
}

/** What another file may refer to. */
export function offersOf(facts: SessionFacts): string[] {
  const { lines, answers } = facts;
  return [
    ...lines.map(({ id }) => id),
    ...answers.flatMap(({ replies }) => replies),
    ...sessionsOf(facts),
  ];
}

/** What has to be looked for in other files: a missing parent, or the answers of a rebuilt history. */
export function needsOf(facts: SessionFacts): string[] {
  const ids = new Set(facts.lines.map(({ id }) => id));
  const needs: string[] = [];
  for (const { parent, said } of facts.lines) {
    if (parent && !ids.has(parent)) needs.push(parent);
    if (said) needs.push(said.fingerprint);
  }
  // Where those are not found, a request continues the latest one of its own session.
  return needs.length > 0 ? unique([...needs, ...sessionsOf(facts)]) : [];
}
