import { z } from 'zod';
import { countSchema } from '../base/schemas.ts';
import { INVALID } from '../trace/keep.ts';
import type { ApiMessage, SdkMessage, WireUsage } from '../trace/kept-sdk.ts';
import { COUNTERS, byCounter, type Count, type Counter } from '../trace/tokens.ts';

const tokensSchema = z.object(byCounter(() => countSchema));

const TIERS = ['ephemeral_5m_input_tokens', 'ephemeral_1h_input_tokens'] as const;

export const requestUsageSchema = z.object({
  model: z.string().nullable(),
  ...tokensSchema.shape,
  cache_creation: z.record(z.enum(TIERS), countSchema),
  stop_reason: z
    .string()
    .nullable()
    .describe('Null when the stream never finished; output_tokens is then not final.'),
});
export type RequestUsage = z.infer<typeof requestUsageSchema>;

const estimateSchema = z
  .number()
  .nullable()
  .describe('An estimate at list price. It is not a bill, and does not measure plan allowance.');

export const sessionUsageSchema = z.object({
  native_session_id: z.string().nullable(),
  requests: z
    .record(z.string(), requestUsageSchema)
    .describe('The main session’s model requests, by message alias.'),
  runtime: z
    .object({
      usage: tokensSchema.nullable(),
      model_usage: z.record(
        z.string(),
        tokensSchema.extend({ estimated_cost_usd: estimateSchema }),
      ),
      estimated_cost_usd: estimateSchema,
    })
    .describe(
      'Claude Code’s own totals. They overlap requests, can include background work, and give 0 for a missing count.',
    ),
});

/** A snapshot of one native session. */
export type SessionUsage = z.infer<typeof sessionUsageSchema>;

export function unreportedUsage(): RequestUsage {
  return {
    model: null,
    ...byCounter(() => null),
    cache_creation: { ephemeral_5m_input_tokens: null, ephemeral_1h_input_tokens: null },
    stop_reason: null,
  };
}

export function countIn(usage: WireUsage | null | undefined, counter: Counter): Count {
  const count = usage?.[counter] ?? null;
  return count === INVALID ? null : count;
}

function mergeUsage(request: RequestUsage, usage: WireUsage | null | undefined): void {
  const earlierOutput = request.output_tokens;
  for (const counter of COUNTERS) request[counter] = countIn(usage, counter) ?? request[counter];
  for (const tier of TIERS)
    request.cache_creation[tier] = usage?.cache_creation?.[tier] ?? request.cache_creation[tier];
  // An `assistant` message repeats the starting count, and can arrive after the final one.
  if (earlierOutput !== null && request.output_tokens !== null) {
    request.output_tokens = Math.max(earlierOutput, request.output_tokens);
  }
}

/** A message that is seen again updates its request field by field, and erases nothing. */
export function mergeMessage(request: RequestUsage, message: ApiMessage): void {
  request.model = message.model ?? request.model;
  request.stop_reason = message.stop_reason ?? request.stop_reason;
  mergeUsage(request, message.usage);
}

export function runtimeTotals(
  result: Extract<SdkMessage, { type: 'result' }>,
): SessionUsage['runtime'] {
  const { usage, modelUsage, total_cost_usd } = result;
  const perModel = Object.entries(modelUsage ?? {}).map(
    ([model, used]) =>
      [
        model,
        {
          input_tokens: used.inputTokens ?? null,
          cache_creation_input_tokens: used.cacheCreationInputTokens ?? null,
          cache_read_input_tokens: used.cacheReadInputTokens ?? null,
          output_tokens: used.outputTokens ?? null,
          estimated_cost_usd: used.costUSD ?? null,
        },
      ] as const,
  );
  return {
    usage: usage ? byCounter((counter) => countIn(usage, counter)) : null,
    model_usage: Object.fromEntries(perModel),
    estimated_cost_usd: total_cost_usd ?? null,
  };
}
