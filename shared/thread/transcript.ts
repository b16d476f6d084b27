// Claude Code's session files. Each line names its parent, and a message spans several lines.
import { z } from 'zod';
import { lenient, wireFlag, wireText } from '../trace/keep.ts';
import { SYNTHETIC_MODEL } from '../trace/kept-sdk.ts';
import {
  contentBlocks,
  holds,
  type Content,
  type ContentBlock,
  type ThreadMessage,
} from './thread.ts';

export const transcriptLineSchema = z.object({
  type: z.string(),
  subtype: wireText,
  uuid: wireText,
  parentUuid: wireText,
  sessionId: wireText,
  timestamp: wireText,
  isSidechain: wireFlag,
  isMeta: wireFlag,
  isCompactSummary: wireFlag,
  isApiErrorMessage: wireFlag,
  message: z.unknown().optional(),
  attachment: lenient(z.looseObject({})),
});
export type TranscriptLine = z.infer<typeof transcriptLineSchema>;

/** `isMeta` marks a message that the runtime wrote in the user's name. */
export type Message = ThreadMessage & { model?: string; isMeta?: boolean };

/** A message, or context that the runtime put between messages. */
export type Entry = Message | { attachment: object };

function messageIn({ message }: TranscriptLine): {
  id?: string;
  model?: string;
  content?: Content;
} {
  return Object(message) as object;
}

export function blocksOfLine(line: TranscriptLine): ContentBlock[] {
  const blocks: unknown = contentBlocks(messageIn(line).content ?? []);
  return (Array.isArray(blocks) ? blocks : [blocks]).map(Object) as ContentBlock[];
}

export function holdsToolResult(line: TranscriptLine): boolean {
  return blocksOfLine(line).some(({ type }) => type === 'tool_result');
}

/** Other lines can have a `message` too, such as the copy of a request. */
export function isMessage(line: TranscriptLine): boolean {
  const isError = line.isApiErrorMessage || messageIn(line).model === SYNTHETIC_MODEL;
  return line.type === 'user' || (line.type === 'assistant' && !isError);
}

/** The lines of the branch that was written last. */
export function latestBranch(lines: TranscriptLine[]): TranscriptLine[] {
  const own = lines.filter(({ uuid, isSidechain }) => uuid && !isSidechain);
  const byId = new Map(own.map((line) => [line.uuid, line]));
  const branch = new Set<TranscriptLine | undefined>();
  let line = own.findLast((one) => isMessage(one) || one.type === 'attachment');
  for (; line && !branch.has(line); line = byId.get(line.parentUuid)) branch.add(line);

  // Each result of parallel tool calls hangs on its own call, beside the chain.
  const answers = new Set([...branch].flatMap((one) => (one && messageIn(one).id) ?? []));
  const isOfAnswer = (one: TranscriptLine | undefined): boolean =>
    one?.type === 'assistant' && answers.has(messageIn(one).id ?? '');
  return [...byId.values()].filter(
    (one) =>
      branch.has(one) ||
      isOfAnswer(one) ||
      (holdsToolResult(one) && isOfAnswer(byId.get(one.parentUuid))),
  );
}

export function entriesOf(branch: TranscriptLine[]): Entry[] {
  const entries: Entry[] = [];
  const answers = new Map<string | undefined, ContentBlock[]>();
  for (const line of branch) {
    if (line.type === 'attachment' && line.attachment)
      entries.push({ attachment: line.attachment });
    if (!isMessage(line)) continue;
    const { id, model } = messageIn(line);
    const content = blocksOfLine(line);
    const begun = id === undefined ? undefined : answers.get(id);
    if (begun) begun.push(...content);
    else if (line.type === 'user') entries.push({ role: 'user', content, isMeta: !!line.isMeta });
    else entries.push({ role: 'assistant', content, model });
    answers.set(id, begun ?? content);
  }
  return entries;
}

export function messagesIn(entries: Entry[]): Message[] {
  return entries.filter((entry) => 'role' in entry);
}

/** Thinking is written before the words, and is no answer by itself. */
export function answersIn(entries: Entry[]): number {
  return messagesIn(entries).filter((one) => one.role === 'assistant' && holds(one, 'text')).length;
}
