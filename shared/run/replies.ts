import { z } from 'zod';
import { parseJsonInput } from '../base/input.ts';

const textSchema = z.string().regex(/\S/, 'must not be empty');

const inputSchema = z.looseObject({}).optional();

const replySchema = z
  .strictObject({
    thinking: textSchema.optional(),
    text: textSchema.optional(),
    tool: textSchema.optional(),
    input: inputSchema,
    /** Parallel calls. */
    calls: z
      .array(z.strictObject({ tool: textSchema, input: inputSchema }))
      .min(1)
      .optional(),
  })
  .refine(({ text, tool, calls }) => text ?? tool ?? calls, 'needs a text, a tool or calls')
  .refine(({ tool, calls }) => !(tool && calls), 'has both a tool and calls')
  .refine(({ tool, input }) => tool ?? !input, 'has an input but no tool');

/** What the simulator answers, in place of a model. */
export type ScriptedReply = z.infer<typeof replySchema>;

/** Each of a rehearsal's own answers has such a word, which no other text has. */
export const REPLY_MARK = /\bzq[\da-f]{8}\b/;

export function parseReplies(text: string): ScriptedReply[] {
  return parseJsonInput(z.array(replySchema), text, 'The replies file');
}

export function callsTools(replies: ScriptedReply[] = []): boolean {
  return replies.some(({ tool, calls }) => tool ?? calls);
}
