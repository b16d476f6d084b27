import { z } from 'zod';
import { parseJsonInput } from '../input.ts';

const textSchema = z.string().regex(/\S/, 'must not be empty');

const replySchema = z
  .strictObject({
    thinking: textSchema.optional(),
    text: textSchema.optional(),
    tool: textSchema.optional(),
    input: z.looseObject({}).optional(),
  })
  .refine(({ text, tool }) => text ?? tool, 'needs a text or a tool')
  .refine(({ tool, input }) => tool ?? !input, 'has an input but no tool');

/** What the simulator answers, in place of a model. */
export type ScriptedReply = z.infer<typeof replySchema>;

export function parseReplies(text: string): ScriptedReply[] {
  return parseJsonInput(z.array(replySchema), text, 'The replies file');
}
