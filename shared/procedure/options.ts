import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import { DEFAULT_MODEL, modelSchema } from '../base/models.ts';

export const DEFAULT_PROCEDURE = {
  model: DEFAULT_MODEL,
  repeat: 1,
  grow: 0,
  continuation: false,
  rebuild_context: false,
};

/** The options that shape the conversation. A recording fixes them. */
export const procedureSchema = z.object({
  model: modelSchema,
  repeat: z.int().min(1).max(LIMITS.repeat),
  grow: z.int().min(0).max(LIMITS.grow),
  continuation: z.boolean(),
  rebuild_context: z.boolean(),
});

export type Procedure = z.infer<typeof procedureSchema>;

/** Runs and recordings of the first release have no `grow`. */
export const storedProcedureSchema = procedureSchema.extend({
  grow: procedureSchema.shape.grow.default(0),
});

/** Fills the gaps in what was asked for. */
export function procedureOf(
  asked: Partial<Procedure>,
  base: Procedure = DEFAULT_PROCEDURE,
): Procedure {
  const rebuild_context = asked.rebuild_context ?? base.rebuild_context;
  const grow = asked.grow ?? base.grow;
  return {
    model: asked.model ?? base.model,
    repeat: asked.repeat ?? base.repeat,
    grow,
    // Without growth, only the continuation has a context to rebuild.
    continuation: (rebuild_context && grow === 0) || (asked.continuation ?? base.continuation),
    rebuild_context,
  };
}

/** Two show that a loss comes with every query. */
export const SUGGESTED_GROWTH = 2;
