import { z } from 'zod';
import { DEFAULT_MAX_REQUESTS } from '../base/defaults.ts';
import { LIMITS } from '../base/limits.ts';
import { commonOptionsSchema } from './options.ts';

export const watchRequestSchema = commonOptionsSchema.extend({
  mode: z.enum(['rehearsal', 'live']),
  max_requests: z.int().min(1).max(LIMITS.watchRequests).optional(),
  /** For the whole watch. */
  timeout_seconds: z.number().positive().optional(),
  /** In a rehearsal, the operator's own MCP servers, hooks and plugins may run. */
  own_programs: z.boolean().default(false),
  /** In a rehearsal, the surroundings change between two starts of Claude Code. */
  stress: z.boolean().default(false),
  /** The client will not use an adapter that is already running in its folder. */
  beside_running_adapter: z.boolean().default(false),
  /** Each is NAME=VALUE. */
  runtime_env: z.array(z.string()).max(LIMITS.runtimeVariables).default([]),
});
export type WatchRequest = z.input<typeof watchRequestSchema>;

export const STRESS_IS_REHEARSED =
  '--stress only works in a rehearsal, because a live watch uses your own files and the real model.';

/** A rehearsal is free, and has no limit unless one is asked for. */
export function requestLimitOf({
  mode,
  max_requests,
}: Pick<WatchRequest, 'mode' | 'max_requests'>): number | undefined {
  return max_requests ?? (mode === 'live' ? DEFAULT_MAX_REQUESTS : undefined);
}
