import { z } from 'zod';
import { DEFAULTS } from '../base/defaults.ts';
import { LIMITS } from '../base/limits.ts';
import { procedureSchema, storedProcedureSchema } from '../procedure/options.ts';
import { consentSchema } from '../spending/consent.ts';
import { MODES, REPORT_MODES } from './modes.ts';

export const timeoutSchema = z
  .number()
  .positive()
  .max(LIMITS.timeoutSeconds)
  .default(DEFAULTS.timeout_seconds);

/** What every kind of run has. */
export const commonOptionsSchema = consentSchema.extend({
  candidate: z.boolean().default(false),
  min_reuse: z.number().min(0).max(1).default(DEFAULTS.min_reuse),
});

const settingsSchema = commonOptionsSchema.extend({
  mode: z.enum(MODES),
  timeout_seconds: timeoutSchema,
});

export const runOptionsSchema = settingsSchema.extend(storedProcedureSchema.shape);
export type RunOptions = z.infer<typeof runOptionsSchema>;

/** What a front asks for. The procedure's gaps are filled from the recording or the defaults. */
export const runRequestSchema = settingsSchema.extend({
  ...procedureSchema.partial().shape,
  expect: z.string().optional(),
});
export type RunRequest = z.input<typeof runRequestSchema>;

/** Those of a watch or an import. */
export const conversationOptionsSchema = commonOptionsSchema.extend({
  mode: z.enum(REPORT_MODES),
  max_requests: z
    .int()
    .optional()
    .describe('The number of requests that you allowed, in a live watch.'),
  own_programs: z
    .boolean()
    .optional()
    .describe('The rehearsal ran your own MCP servers, hooks and plugins.'),
  stress: z.boolean().optional().describe('The rehearsal was a stress test.'),
  runtime_env: z
    .array(z.string())
    .optional()
    .describe('Variables that the watch set for Claude Code.'),
});
