import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { MODEL_NAME } from './match.ts';
import { DEFAULTS, DEFAULT_PLAN, MODES } from './modes.ts';

/** The options that shape the conversation. A recording fixes them. */
export const planSchema = z.object({
  model: z.string().trim().regex(MODEL_NAME, `must be a model name, such as ${DEFAULT_PLAN.model}`),
  repeat: z.int().min(1).max(LIMITS.repeat),
  continuation: z.boolean(),
  rebuild_context: z.boolean(),
});
export type Plan = z.infer<typeof planSchema>;

/** Fills the gaps in what was asked for. */
export function planOf(asked: Partial<Plan>, base: Plan = DEFAULT_PLAN): Plan {
  const rebuild_context = asked.rebuild_context ?? base.rebuild_context;
  return {
    model: asked.model ?? base.model,
    repeat: asked.repeat ?? base.repeat,
    continuation: rebuild_context || (asked.continuation ?? base.continuation),
    rebuild_context,
  };
}

/** What the operator stated before spending. It holds for one run. */
export const consentSchema = z.object({
  credits: z.enum(['off', 'allowed']).nullable().default(null),
  credits_just_turned_off: z.boolean().default(false),
});
export type Consent = z.infer<typeof consentSchema>;

export const timeoutSchema = z
  .number()
  .positive()
  .max(LIMITS.timeoutSeconds)
  .default(DEFAULTS.timeout_seconds);

const settingsSchema = consentSchema.extend({
  mode: z.enum(MODES),
  candidate: z.boolean().default(false),
  timeout_seconds: timeoutSchema,
  min_reuse: z.number().min(0).max(1).default(DEFAULTS.min_reuse),
});

export const runOptionsSchema = settingsSchema.extend(planSchema.shape);
export type RunOptions = z.infer<typeof runOptionsSchema>;

/** What a front asks for. The plan's gaps are filled from the recording or the defaults. */
export const runRequestSchema = settingsSchema.extend(planSchema.partial().shape);
export type RunRequest = z.input<typeof runRequestSchema>;
