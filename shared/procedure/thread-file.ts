import { z } from 'zod';
import { parseJsonInput } from '../input.ts';
import { scrubPatterns } from '../scrub.ts';
import type { Thread } from './thread.ts';

const textSchema = z
  .string({
    error: ({ input }) =>
      Array.isArray(input) ? 'must be one string; join its text blocks' : undefined,
  })
  .regex(/\S/, 'must not be empty');

const messageSchema = z
  .object({
    role: z.string().trim().toLowerCase(),
    // "content" is what the Messages API calls it, so histories are often saved that way.
    text: textSchema.optional(),
    content: textSchema.optional(),
  })
  .transform(({ role, text, content }) => ({ role, text: text ?? content }))
  .pipe(z.object({ role: z.enum(['user', 'assistant']), text: z.string() }));

const threadSchema = z.object({
  system: textSchema,
  history: z
    .array(messageSchema)
    .min(1, 'needs at least one user message and its answer')
    .superRefine((history, context) => {
      const wrong = history.findIndex(
        ({ role }, index) => role !== (index % 2 ? 'assistant' : 'user'),
      );
      if (wrong >= 0)
        context.addIssue({
          code: 'custom',
          path: [wrong, 'role'],
          message: 'roles must alternate, starting with "user"',
        });
      else if (history.length % 2)
        context.addIssue({ code: 'custom', message: 'must end with an assistant message' });
    }),
  prompt: textSchema.regex(
    /^(?!\s*\/)/,
    'must not start with "/", which Claude Code takes for a command',
  ),
  expected: textSchema
    .max(200)
    .refine(
      (text) => scrubPatterns(text) === text,
      'looks like an identifier, and those are removed from answers',
    ),
});

export function parseThread(text: string): Thread {
  return parseJsonInput(threadSchema, text, 'The thread file');
}
