// What is kept of the messages that an agent sends.
import { z } from 'zod';
import {
  INVALID,
  keeping,
  lenient,
  requestId,
  wireAmount,
  wireCount,
  wireTotal,
  type Kept,
} from './keep.ts';
import { keptSdkMessage } from './kept-sdk.ts';

const MOST_NAMES = 20;

/** Token counts under whatever names an agent gives them. */
export type TokenFields = Record<string, number | typeof INVALID>;

const objectSchema = z.record(z.string(), z.unknown());

function tokenFields(...holders: unknown[]): TokenFields {
  const entries = holders.flatMap((holder) =>
    Object.entries(objectSchema.safeParse(holder).data ?? {}),
  );
  const counts = entries.flatMap(([name, value]) => {
    const count = /^[a-z_]{0,40}tokens$/i.test(name) ? (wireTotal.parse(value) ?? null) : null;
    return count === null ? [] : [[name, count] as const];
  });
  return Object.fromEntries(counts.slice(0, MOST_NAMES));
}

const tokenFieldsSchema = lenient(objectSchema.transform((fields) => tokenFields(fields)));

const keptUsageUpdate = keeping(({ word }) =>
  z
    .looseObject({
      sessionUpdate: z.literal('usage_update'),
      used: wireCount,
      size: wireCount,
      cost: lenient(z.object({ amount: wireAmount, currency: lenient(word) })),
      _meta: lenient(objectSchema),
    })
    .transform((update) => ({
      sessionUpdate: update.sessionUpdate,
      used: update.used,
      size: update.size,
      cost: update.cost,
      usage: tokenFields(update._meta, update._meta?.usage, update.usage, update),
    })),
);

/** An identifier can be split across chunks, so the tap holds their text back and redacts it whole. */
const chunkSchema = z.object({
  sessionUpdate: z.enum(['agent_message_chunk', 'user_message_chunk']),
  content: z.object({ type: z.literal('text'), text: z.string() }),
  _meta: lenient(
    z.object({
      claudeCode: lenient(z.object({ parentToolUseId: z.unknown().transform(Boolean) })),
      usage: tokenFieldsSchema,
    }),
  ),
});
export type Chunk = z.infer<typeof chunkSchema>;

const keptAuthStatus = keeping(({ word }) =>
  z.object({
    kind: word,
    detail: lenient(word),
    account: lenient(z.object({ plan: lenient(word) })),
  }),
);
export type AuthStatus = Kept<typeof keptAuthStatus>;

const keptResult = keeping(({ word, text, sessionId }) =>
  z.object({
    protocolVersion: wireCount,
    agentInfo: lenient(z.object({ name: text, version: text })),
    authMethods: lenient(z.array(z.object({ name: text })).max(MOST_NAMES)),
    sessionId: lenient(sessionId),
    stopReason: lenient(word),
    usage: tokenFieldsSchema,
    _meta: lenient(
      z.object({
        quota: lenient(z.object({ token_count: tokenFieldsSchema })),
        usage: tokenFieldsSchema,
      }),
    ),
  }),
);
export type AgentResult = Kept<typeof keptResult>;

const keptError = keeping(({ word, text }) =>
  z.object({
    code: z.number(),
    message: text,
    data: lenient(z.object({ errorKind: lenient(word), details: lenient(text) })),
  }),
);
export type AgentError = Kept<typeof keptError>;

const keptNotification = keeping((keep) => {
  const sessionId = lenient(keep.knownSessionId);
  return z.discriminatedUnion('method', [
    z.object({
      method: z.literal('_claude/sdkMessage'),
      params: z.object({ sessionId, message: keptSdkMessage(keep) }),
    }),
    z.object({
      method: z.literal('_auth/status_update'),
      params: z.object({ authStatus: keptAuthStatus(keep) }),
    }),
    z.object({
      method: z.literal('session/update'),
      params: z.object({ sessionId, update: z.union([chunkSchema, keptUsageUpdate(keep)]) }),
    }),
  ]);
});
export type AgentNotification = Kept<typeof keptNotification>;

export const keptAgentMessage = keeping((keep) => {
  const id = requestId(keep);
  return z.union([
    z.object({ id, method: keep.word }),
    z.object({ id, error: keptError(keep) }),
    z.object({ id, result: keptResult(keep).nullable() }),
    keptNotification(keep),
  ]);
});
export type AgentMessage = Kept<typeof keptAgentMessage>;
