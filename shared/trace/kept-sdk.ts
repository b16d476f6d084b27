// What is kept of Claude's raw SDK messages.
import { z } from 'zod';
import {
  INVALID,
  keeping,
  lenient,
  wireAmount,
  wireCount,
  wireCounter,
  wireFlag,
  wireTotal,
  type Kept,
} from './keep.ts';
import { byCounter } from './tokens.ts';

const countersSchema = z.object({
  input_tokens: wireCounter,
  cache_creation_input_tokens: wireCounter,
  cache_read_input_tokens: wireCounter,
  output_tokens: wireCounter,
  cache_creation: lenient(
    z.object({ ephemeral_5m_input_tokens: wireCount, ephemeral_1h_input_tokens: wireCount }),
  ),
});
/** With an advisor, one request has several passes, and its own counters sum those of the type "message". */
const keptUsage = keeping(({ word }) => {
  const pass = countersSchema.extend({ type: lenient(word), model: lenient(word) });
  return countersSchema.extend({ iterations: lenient(z.array(pass).max(100)) });
});
export type WireUsage = Kept<typeof keptUsage>;

const modelUsageSchema = z.object({
  inputTokens: wireCount,
  cacheCreationInputTokens: wireCount,
  cacheReadInputTokens: wireCount,
  outputTokens: wireCount,
  costUSD: wireAmount,
});

/** The model of the runtime's own error messages, which no request stands behind. */
export const SYNTHETIC_MODEL = '<synthetic>';

export const keptApiMessage = keeping((keep) => {
  const { word, messageId } = keep;
  return z.object({
    id: messageId,
    model: lenient(word),
    stop_reason: lenient(word),
    usage: lenient(keptUsage(keep)),
    diagnostics: lenient(
      z.object({
        cache_miss_reason: lenient(z.object({ type: word, cache_missed_input_tokens: wireCount })),
      }),
    ),
  });
});
export type ApiMessage = Kept<typeof keptApiMessage>;

const meterSchema = z.object({
  utilization: z
    .union([z.number(), z.literal(INVALID)])
    .nullish()
    .catch(INVALID),
  resetsAt: wireAmount,
});

const keptRateLimit = keeping(({ word }) =>
  z.object({
    status: lenient(word),
    rateLimitType: lenient(word),
    resetsAt: wireAmount,
    overageStatus: lenient(word),
    isUsingOverage: wireFlag,
    overageInUse: wireFlag,
    unifiedWindows: lenient(z.record(word, lenient(meterSchema))),
  }),
);
export type RateLimit = Kept<typeof keptRateLimit>;

export const keptSdkMessage = keeping((keep) => {
  const word = lenient(keep.word);
  const origin = { parent_tool_use_id: lenient(keep.fingerprint), isReplay: wireFlag };
  const message = keptApiMessage(keep);
  return z.discriminatedUnion('type', [
    z.object({
      type: z.literal('stream_event'),
      ...origin,
      event: z.discriminatedUnion('type', [
        z.object({ type: z.literal('message_start'), message }),
        z.object({
          type: z.literal('message_delta'),
          delta: lenient(z.object({ stop_reason: word })),
          usage: lenient(keptUsage(keep)),
        }),
      ]),
    }),
    z.object({ type: z.literal('assistant'), ...origin, message }),
    z.object({
      type: z.literal('result'),
      subtype: word,
      is_error: wireFlag,
      api_error_status: wireCount,
      stop_reason: word,
      usage: lenient(countersSchema.extend(byCounter(() => wireTotal))),
      modelUsage: lenient(z.record(keep.word, modelUsageSchema)),
      total_cost_usd: wireAmount,
    }),
    z.object({ type: z.literal('conversation_reset') }),
    z.object({ type: z.literal('rate_limit_event'), rate_limit_info: keptRateLimit(keep) }),
    z.object({
      type: z.literal('system'),
      ...origin,
      subtype: z.enum(['init', 'status', 'api_retry', 'compact_boundary']),
      status: word,
      error_status: z.number().nullish().catch(undefined),
      model: word,
      apiKeySource: word,
      claude_code_version: lenient(keep.text),
      tools: keep.fingerprint.optional(),
    }),
  ]);
});
export type SdkMessage = Kept<typeof keptSdkMessage>;
