// The session options that a thread may bring. None of them can lift a limit on spending.
import { z } from 'zod';
import { isPlainSwitch } from '../spending/payer-variables.ts';

const GUARDED_OPTIONS = [
  'maxTurns',
  'maxBudgetUsd',
  'fallbackModel',
  'promptSuggestions',
  'settings',
  'settingSources',
  'strictMcpConfig',
  'extraArgs',
  'permissionMode',
  'allowDangerouslySkipPermissions',
  'pathToClaudeCodeExecutable',
];
const GUARDED_VARIABLES =
  /RETR(?:Y|IES)|FALLBACK|SUGGESTION|TURNS|COMPACT|TITLE|NONESSENTIAL|PROJECT_DIR|MEMORY|MCP_SERVERS|TOOL_SEARCH|THINKING_TOKENS/;
const DEFEATS_GUARD = 'is not allowed, because it could bypass a limit on what the run spends';

/** In the Agent SDK's spelling or the Messages API's. */
export const thinkingSchema = z
  .strictObject({
    type: z.enum(['disabled', 'adaptive', 'enabled']),
    budgetTokens: z.int().positive().optional(),
    budget_tokens: z.int().positive().optional(),
    display: z.enum(['summarized', 'omitted']).optional(),
  })
  .transform(({ budget_tokens, ...thinking }) => ({
    ...thinking,
    ...(budget_tokens && { budgetTokens: budget_tokens }),
  }));
export const effortSchema = z.enum(['low', 'medium', 'high', 'xhigh', 'max']);
export const outputLimitSchema = z.coerce.number().int().min(1).max(128_000);

export interface ThreadOptions {
  thinking?: z.infer<typeof thinkingSchema>;
  effort?: z.infer<typeof effortSchema>;
  max_tokens?: number;
  env?: Record<string, string>;
  /** Claude Code's own system prompt comes before the thread's. */
  preset?: true;
}

/** `guards` are the variables that every session has. Saying the same again does no harm. */
export function variablesSchema(guards: Record<string, string>): z.ZodType<Record<string, string>> {
  const value = z.union([z.string(), z.number(), z.boolean()]).transform(String);
  return z.record(z.string(), value).superRefine((variables, context) => {
    for (const [name, given] of Object.entries(variables)) {
      const message = !isPlainSwitch(name, given)
        ? 'is not allowed: a thread can only set Claude Code’s own switches, and only to a word or a number'
        : GUARDED_VARIABLES.test(name) && guards[name] !== given && DEFEATS_GUARD;
      if (message) context.addIssue({ code: 'custom', path: [name], message });
    }
  });
}

/** `guards` are the options that every session has. */
export function guardedOptions(guards: Record<string, unknown>): Record<string, z.ZodType> {
  const isAsGuarded = (name: string) => (value: unknown) =>
    JSON.stringify(value) === JSON.stringify(guards[name]);
  return Object.fromEntries(
    GUARDED_OPTIONS.map((name) => [
      name,
      z.unknown().refine(isAsGuarded(name), DEFEATS_GUARD).optional(),
    ]),
  );
}
