import { z } from 'zod';
import { parseJsonInput } from '../input.ts';
import { scrubPatterns } from '../scrub.ts';

const textSchema = z.string().regex(/\S/, 'must not be empty');

const messageSchema = z
  .object({
    role: z.enum(['user', 'assistant']),
    // "content" is what the Messages API calls it, so histories are often saved that way.
    text: textSchema.optional(),
    content: textSchema.optional(),
  })
  .transform(({ role, text, content }) => ({ role, text: text ?? content }))
  .pipe(z.object({ role: z.enum(['user', 'assistant']), text: z.string() }));
export type ThreadMessage = z.infer<typeof messageSchema>;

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
export type Thread = z.infer<typeof threadSchema>;

export function parseThread(text: string): Thread {
  return parseJsonInput(threadSchema, text, 'The thread file');
}

export function threadCharacters({ system, history, prompt }: Thread): number {
  return history.reduce((sum, { text }) => sum + text.length, system.length + prompt.length);
}

/** The tag leads the system prompt, so that no earlier run can have warmed any of it. */
export function taggedSystemPrompt({ system }: Thread, tag: string): string {
  return `Run tag: ${tag}\n\n${system}`;
}

export const ACKNOWLEDGE = 'Reply with the single word OK.';

/**
 * The history as two real prompts. A native session can only be built from turns that the model
 * answers, and these keep its answers short.
 */
export function warmupPrompts({ history }: Thread): string[] {
  const half = history.length / 2;
  return [history.slice(0, half), history.slice(half)].map((part, index) =>
    [
      `Here is part ${index + 1} of 2 of our earlier conversation.`,
      ...part.map(({ role, text }) => `${role}: ${text}`),
      ACKNOWLEDGE,
    ].join('\n\n'),
  );
}
