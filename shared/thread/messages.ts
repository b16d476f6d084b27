// The messages of a thread file, checked as the service would check them.
import { z } from 'zod';
import { formatCount } from '../base/figures.ts';
import { InputError, parseInput } from '../base/input.ts';
import { LIMITS } from '../base/limits.ts';
import { contentBlocks, type Content, type ContentBlock, type ThreadMessage } from './thread.ts';

export const THREAD_FILE = 'The thread file';

export const textSchema = z.string().regex(/\S/, 'must not be empty');

const text = z.looseObject({ type: z.literal('text'), text: z.string() });
const media = z.looseObject({
  type: z.enum(['image', 'document']),
  source: z.looseObject({ type: z.string() }),
});
const result = z.looseObject({
  type: z.literal('tool_result'),
  tool_use_id: textSchema,
  content: z
    .union([
      z.string(),
      z.array(z.looseObject({ type: z.enum(['text', 'image', 'document', 'tool_reference']) })),
    ])
    .optional(),
});
const blockSchema = z.discriminatedUnion('type', [
  text,
  media,
  result,
  z.looseObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.looseObject({ type: z.literal('redacted_thinking'), data: z.string() }),
  z.looseObject({
    type: z.literal('tool_use'),
    id: textSchema,
    name: textSchema,
    input: z.looseObject({}),
  }),
]);

/** Such as a web search and its result, which only go with that tool. */
const SERVER_BLOCK = /_tool_(?:use|result)$/;

const messageSchema = z.looseObject({
  role: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['user', 'assistant', 'system'])),
});

/** Some SDKs write null for every field that was not set. */
export function withoutNulls<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null)) as T;
}

/** Equal threads get equal digests, however their text was written. */
export function simplified(blocks: ContentBlock[]): Content {
  const [first] = blocks;
  return blocks.length === 1 && typeof first?.text === 'string' ? first.text : blocks;
}

export function refuse(where: string, why: string): never {
  throw new InputError(`${THREAD_FILE}: ${where}: ${why}`);
}

/** Reads messages one block at a time, so that a long bad file is refused at its first fault. */
export class MessageReader {
  /** What the file holds that no request gets. */
  readonly unapplied = new Set<string>();
  #blocks = 0;

  note(prefix: string, fields: object): void {
    for (const [name, value] of Object.entries(fields))
      // These names are exported, and a key that is no plain word could be content.
      if (value !== undefined)
        this.unapplied.add(prefix + (/^\w{1,40}$/.test(name) ? name : '(another field)'));
  }

  content(value: unknown, where: string): Content {
    const blocks: unknown[] = Array.isArray(value) ? value : [value];
    this.#blocks += blocks.length;
    if (this.#blocks > LIMITS.threadBlocks)
      refuse(where, `exceeds the limit of ${formatCount(LIMITS.threadBlocks)} blocks`);
    if (!Array.isArray(value)) return parseInput(textSchema, value, `${THREAD_FILE}: ${where}`);
    const read = blocks.flatMap((block, index): ContentBlock[] => {
      if (SERVER_BLOCK.test(String((Object(block) as ContentBlock).type))) {
        this.unapplied.add('blocks from the API’s server-side tools');
        return [];
      }
      const { cache_control, ...kept } = parseInput(
        blockSchema,
        withoutNulls(block),
        `${THREAD_FILE}: ${where}[${index}]`,
      );
      // The runtime places its own marks.
      this.note('', { cache_control });
      return [kept as ContentBlock];
    });
    // A model can answer with one before its thinking or a call, and the service takes none back.
    const content = read.filter((block) => block.type !== 'text' || String(block.text).trim());
    if (content.length === 0) refuse(where, 'must not be empty');
    if (content.length < read.length) this.unapplied.add('blank text blocks');
    return simplified(content);
  }

  messages(values: unknown[], list: string): ThreadMessage[] {
    return values.flatMap((value, index) => {
      const where = `${list}[${index}]`;
      const {
        role,
        text: words,
        content,
        ...rest
      } = parseInput(messageSchema, withoutNulls(value), THREAD_FILE, [list, index]);
      this.note(`${list}[].`, { ...rest, content: words === undefined ? undefined : content });
      const field = words === undefined && content !== undefined ? 'content' : 'text';
      const read = this.content(words ?? content, `${where}.${field}`);
      if (role !== 'system') return { role, content: read };
      this.unapplied.add('system messages between turns');
      return [];
    });
  }
}

function idsIn(message: ThreadMessage | undefined, type: string, field: string): unknown[] {
  return contentBlocks(message?.content ?? []).flatMap((block) =>
    block.type === type ? [block[field]] : [],
  );
}

/** The runtime would mend a call without its result in silence, and send another conversation. */
export function checkToolPairs(history: ThreadMessage[]): void {
  const open = new Set<unknown>();
  for (const [index, message] of [...history, undefined].entries()) {
    for (const id of idsIn(message, 'tool_result', 'tool_use_id'))
      if (!open.delete(id))
        refuse(`message ${index + 1}`, 'has a tool result with no matching tool call');
    const isNewAnswer = message?.role !== 'user' && history[index - 1]?.role !== message?.role;
    if (isNewAnswer && open.size > 0) refuse(`message ${index}`, 'has a tool call with no result');
    for (const id of idsIn(message, 'tool_use', 'id')) open.add(id);
  }
}
