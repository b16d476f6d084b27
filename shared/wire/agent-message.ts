// The parts of an agent's ACP messages that the console uses. Parsing drops everything else.
import { z } from 'zod';
import {
  INVALID,
  lenient,
  sdkMessageSchema,
  wireAmount,
  wireCount,
  wireCounter,
  wireText,
} from './sdk-message.ts';

const MOST_TOKEN_FIELDS = 20;

/** Token counts under whatever names an agent gives them. */
export type TokenFields = Record<string, number | typeof INVALID>;

const objectSchema = z.record(z.string(), z.unknown());

function tokenFields(...holders: unknown[]): TokenFields {
  const entries = holders.flatMap((holder) =>
    Object.entries(objectSchema.safeParse(holder).data ?? {}),
  );
  const counts = entries.flatMap(([name, value]) => {
    const count = wireCounter.parse(value) ?? null;
    return /^[a-z_]{0,40}tokens$/i.test(name) && count !== null ? [[name, count] as const] : [];
  });
  return Object.fromEntries(counts.slice(0, MOST_TOKEN_FIELDS));
}

const tokenFieldsSchema = lenient(objectSchema.transform((fields) => tokenFields(fields)));

const usageUpdateSchema = z
  .looseObject({
    sessionUpdate: z.literal('usage_update'),
    used: wireCount,
    size: wireCount,
    cost: lenient(z.object({ amount: wireAmount, currency: wireText })),
    _meta: lenient(objectSchema),
  })
  .transform((update) => ({
    sessionUpdate: update.sessionUpdate,
    used: update.used,
    size: update.size,
    cost: update.cost,
    usage: tokenFields(update._meta, update._meta?.usage, update.usage, update),
  }));

const chunkSchema = z.object({
  sessionUpdate: z.literal('agent_message_chunk'),
  content: z.object({ type: z.literal('text'), text: z.string() }),
  _meta: lenient(
    z.object({
      claudeCode: lenient(z.object({ parentToolUseId: wireText })),
      usage: tokenFieldsSchema,
    }),
  ),
});

const authStatusSchema = z.object({
  kind: z.string(),
  detail: wireText,
  account: lenient(z.object({ plan: wireText })),
});
export type AuthStatus = z.infer<typeof authStatusSchema>;

const resultSchema = z.object({
  protocolVersion: wireCount,
  agentInfo: lenient(z.object({ name: z.string(), version: z.string() })),
  authMethods: lenient(z.array(z.object({ name: z.string() })).max(20)),
  sessionId: wireText,
  stopReason: wireText,
  usage: tokenFieldsSchema,
  _meta: lenient(
    z.object({
      quota: lenient(z.object({ token_count: tokenFieldsSchema })),
      usage: tokenFieldsSchema,
    }),
  ),
});

const errorSchema = z.object({
  code: z.number(),
  message: z.string(),
  data: lenient(z.object({ errorKind: wireText, details: wireText })),
});

const notificationSchema = z.discriminatedUnion('method', [
  z.object({
    method: z.literal('_claude/sdkMessage'),
    params: z.object({ message: sdkMessageSchema }),
  }),
  z.object({
    method: z.literal('_auth/status_update'),
    params: z.object({ authStatus: authStatusSchema }),
  }),
  z.object({
    method: z.literal('session/update'),
    params: z.object({ update: z.union([chunkSchema, usageUpdateSchema]) }),
  }),
]);
export type AgentNotification = z.infer<typeof notificationSchema>;

const id = z.union([z.number(), z.string()]);

export const agentMessageSchema = z.union([
  z.object({ id, method: z.string() }),
  z.object({ id, error: errorSchema }),
  z.object({ id, result: resultSchema.nullable() }),
  notificationSchema,
]);
export type AgentMessage = z.infer<typeof agentMessageSchema>;
export type AgentError = z.infer<typeof errorSchema>;
