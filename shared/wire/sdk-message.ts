// The parts of Claude's raw SDK messages that the console uses. Parsing drops everything else,
// so these schemas are also the list of what may reach a store, a log or a recording.
import { z } from 'zod';

/** A field that another program may leave out or get wrong. Either way it is unreported. */
export function lenient<T extends z.ZodType>(
  schema: T,
): z.ZodCatch<z.ZodOptional<z.ZodNullable<T>>> {
  return schema.nullish().catch(undefined);
}

export const wireCount = lenient(z.int().nonnegative());
export const wireText = lenient(z.string());
export const wireAmount = lenient(z.number().nonnegative());

/** Stands for a figure that was sent but is negative or not a number. It is never counted. */
export const INVALID = 'invalid';
export const wireCounter = z
  .union([z.int().nonnegative(), z.literal(INVALID)])
  .nullish()
  .catch(INVALID);

const usageSchema = z.object({
  input_tokens: wireCounter,
  cache_creation_input_tokens: wireCounter,
  cache_read_input_tokens: wireCounter,
  output_tokens: wireCounter,
  cache_creation: lenient(
    z.object({ ephemeral_5m_input_tokens: wireCount, ephemeral_1h_input_tokens: wireCount }),
  ),
});
export type WireUsage = z.infer<typeof usageSchema>;

const modelUsageSchema = z.object({
  inputTokens: wireCount,
  cacheCreationInputTokens: wireCount,
  cacheReadInputTokens: wireCount,
  outputTokens: wireCount,
  costUSD: wireAmount,
});

const apiMessageSchema = z.object({
  id: z.string(),
  model: wireText,
  stop_reason: wireText,
  usage: lenient(usageSchema),
});
export type ApiMessage = z.infer<typeof apiMessageSchema>;

const LAST_EPOCH_SECOND = 253_402_300_799;

const rateLimitSchema = z.object({
  status: wireText,
  rateLimitType: wireText,
  overageStatus: wireText,
  isUsingOverage: lenient(z.boolean()),
  overageInUse: lenient(z.boolean()),
  unifiedWindows: lenient(
    z.record(
      z.string(),
      lenient(
        z.object({
          utilization: z
            .union([z.number(), z.literal(INVALID)])
            .nullish()
            .catch(INVALID),
          resetsAt: lenient(z.number().positive().max(LAST_EPOCH_SECOND)),
        }),
      ),
    ),
  ),
});
export type RateLimit = z.infer<typeof rateLimitSchema>;

const origin = { parent_tool_use_id: wireText, isReplay: lenient(z.boolean()) };

export const sdkMessageSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('stream_event'),
    ...origin,
    event: z.discriminatedUnion('type', [
      z.object({ type: z.literal('message_start'), message: apiMessageSchema }),
      z.object({
        type: z.literal('message_delta'),
        delta: lenient(z.object({ stop_reason: wireText })),
        usage: lenient(usageSchema),
      }),
    ]),
  }),
  z.object({ type: z.literal('assistant'), ...origin, message: apiMessageSchema }),
  z.object({
    type: z.literal('result'),
    is_error: lenient(z.boolean()),
    api_error_status: wireCount,
    stop_reason: wireText,
    usage: lenient(usageSchema),
    modelUsage: lenient(z.record(z.string(), modelUsageSchema)),
    total_cost_usd: wireAmount,
  }),
  z.object({ type: z.literal('rate_limit_event'), rate_limit_info: rateLimitSchema }),
  z.object({
    type: z.literal('system'),
    ...origin,
    subtype: z.enum(['init', 'status', 'api_retry']),
    status: wireText,
    model: wireText,
    apiKeySource: wireText,
  }),
]);
export type SdkMessage = z.infer<typeof sdkMessageSchema>;
