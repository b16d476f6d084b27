import { z } from 'zod';
import { DEFAULT_MAX_REQUESTS } from '../defaults.ts';
import { InputError } from '../input.ts';
import { LIMITS } from '../limits.ts';
import { isPayerVariable, isPlainSwitch } from '../spending/payer-variables.ts';
import { commonOptionsSchema } from './options.ts';

const ROUTING = /^(?:HOME|USERPROFILE|\w+_PROXY|NODE_EXTRA_CA_CERTS)$/i;

export const watchRequestSchema = commonOptionsSchema.extend({
  mode: z.enum(['rehearsal', 'live']),
  max_requests: z.int().min(1).max(LIMITS.watchRequests).optional(),
  /** For the whole watch. */
  timeout_seconds: z.number().positive().optional(),
  /** Each is NAME=VALUE. */
  runtime_env: z.array(z.string()).max(LIMITS.runtimeVariables).default([]),
});
export type WatchRequest = z.input<typeof watchRequestSchema>;

export function parseRuntimeEnv(assignments: string[]): Record<string, string> {
  const variables = new Map<string, string>();
  for (const assignment of assignments) {
    const [, name, value = ''] = /^\s*([A-Za-z_]\w*)=(.*)$/s.exec(assignment) ?? [];
    if (!name) throw new InputError('Write each variable for the runtime as NAME=VALUE.');
    if (isPayerVariable(name) || ROUTING.test(name)) {
      throw new InputError(
        `${name} would change who pays or where requests go, and cannot be set.`,
      );
    }
    if (variables.has(name)) throw new InputError(`${name} is given twice.`);
    variables.set(name, value);
  }
  return Object.fromEntries(variables);
}

export function reportedVariables(variables: Record<string, string>): string[] {
  return Object.entries(variables).map(([name, value]) =>
    isPlainSwitch(name, value) ? `${name}=${value}` : name,
  );
}

/** A rehearsal is free, and has no limit unless one is asked for. */
export function requestLimitOf({
  mode,
  max_requests,
}: Pick<WatchRequest, 'mode' | 'max_requests'>): number | undefined {
  return max_requests ?? (mode === 'live' ? DEFAULT_MAX_REQUESTS : undefined);
}
