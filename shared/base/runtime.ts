// The adapter, Claude Code and Node.js that a run used.
import { z } from 'zod';

export const runtimeSchema = z.object({
  adapter: z.string().nullable(),
  claude_code: z.string().nullable(),
  sdk: z.string().optional().describe('The Agent SDK that a client with no adapter ran on.'),
  node: z.string().nullable(),
  adapter_source: z.enum(['chosen', 'path', 'checkout', 'client']).nullable(),
  plan: z.string().nullable(),
});

export type Runtime = z.infer<typeof runtimeSchema>;

export const UNKNOWN_RUNTIME: Runtime = {
  adapter: null,
  claude_code: null,
  node: null,
  adapter_source: null,
  plan: null,
};
