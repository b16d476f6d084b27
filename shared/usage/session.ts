// The facts of one ACP session, whether it serves a cache case or a probe.
import { INVALID } from '../wire/sdk-message.ts';
import { z } from 'zod';
import { countSchema, faultSchema, timeSchema } from '../schemas.ts';
import { emptyUsage, unreportedRequest, usageSchema, type ModelRequest } from './ledger.ts';
import { byCounter, exactSum, type Tokens } from './tokens.ts';

const tokenFieldsSchema = z.record(z.string(), z.union([z.number(), z.literal(INVALID)]));

const errorSchema = z.object({
  code: z.number(),
  kind: z.string().nullable(),
  message: z.string(),
});
export type TurnError = z.infer<typeof errorSchema>;

const contextSchema = z.object({ used: countSchema, size: countSchema });
const costSchema = z.object({ amount: z.number(), currency: z.string().nullable() });

const turnSchema = z.object({
  sent_at: timeSchema,
  /** The runtime writes the local date into the prompt. */
  local_date: z.string(),
  answer: z.string(),
  stop_reason: z.string().nullable(),
  error: errorSchema.nullable(),
  /** How the runtime itself says that the turn ended, where it does. */
  result: z
    .object({ is_error: z.boolean(), http_status: z.number().nullable(), cut: z.boolean() })
    .nullable(),
  /** Requests that the runtime announced. One that fails outright never gets a message id. */
  requests_begun: z.int(),
  request_ids: z.array(z.string()),
  token_fields: z.object({
    prompt_response: tokenFieldsSchema,
    meta_quota: tokenFieldsSchema,
    usage_update: tokenFieldsSchema,
    result_meta: tokenFieldsSchema.default({}),
    /** One for each model call. */
    chunk_meta: z.array(tokenFieldsSchema).default([]),
  }),
  /** The names of counters that came as something other than a count. */
  invalid_counters: z.array(z.string()).default([]),
  context: contextSchema.nullable(),
  cost: costSchema.nullable(),
});
export type Turn = z.infer<typeof turnSchema>;

export const sessionSchema = z.object({
  agent_version: z.string().nullable(),
  usage: usageSchema,
  turns: z.array(turnSchema),
  /** What the runtime made of the model's name; the name may be an alias. */
  resolved_model: z.string().nullable(),
  overage: z.enum(['possible', 'in_use']).nullable(),
  /** The service said that a plan limit was reached, whether or not it then answered. */
  limit_reached: z.boolean().default(false),
  refused_methods: z.array(z.string()),
  auth_methods: z.array(z.string()).default([]),
  /** Why the console ended the session, if it did so early. */
  fault: faultSchema.nullable(),
  ended: z.boolean(),
});
export type Session = z.infer<typeof sessionSchema>;

export function newSession(): Session {
  return {
    agent_version: null,
    usage: emptyUsage(),
    turns: [],
    resolved_model: null,
    overage: null,
    limit_reached: false,
    refused_methods: [],
    auth_methods: [],
    fault: null,
    ended: false,
  };
}

export function newTurn(now: Date): Turn {
  return {
    sent_at: now.toISOString(),
    local_date: now.toDateString(),
    answer: '',
    stop_reason: null,
    error: null,
    result: null,
    requests_begun: 0,
    request_ids: [],
    token_fields: {
      prompt_response: {},
      meta_quota: {},
      usage_update: {},
      result_meta: {},
      chunk_meta: [],
    },
    invalid_counters: [],
    context: null,
    cost: null,
  };
}

export function reportedRequests(session: Session, turn: Turn): ModelRequest[] {
  return turn.request_ids.flatMap((id) => session.usage.requests[id] ?? []);
}

/** Requests that were, or may have been, sent and never reported usage. A prompt implies one. */
export function silentRequests(turn: Turn): number {
  return Math.max(0, Math.max(1, turn.requests_begun) - turn.request_ids.length);
}

/** Every request of a turn. Those that reported nothing are there too, as unreported. */
export function requestsOf(session: Session, turn: Turn): ModelRequest[] {
  return [
    ...reportedRequests(session, turn),
    ...Array.from({ length: silentRequests(turn) }, unreportedRequest),
  ];
}

export function allRequests(session: Session | null | undefined): ModelRequest[] {
  return session?.turns.flatMap((turn) => requestsOf(session, turn)) ?? [];
}

/** The session's counters. One is unreported if any request left it out. */
export function tokensOf(session: Session | null | undefined): Tokens {
  const requests = allRequests(session);
  return byCounter((counter) => exactSum(requests.map((request) => request[counter])));
}

/** The text of a failed turn is the runtime's own account of the failure, and not an answer. */
export function answerOf(session: Session | null | undefined): string | null {
  const turn = session?.turns.at(-1);
  return !turn || turn.error || turn.result?.is_error ? null : turn.answer;
}
