// What single messages add to a turn or a session. The reducer decides which one they belong to.
import { unique } from '../base/collections.ts';
import { INVALID } from '../trace/keep.ts';
import type {
  AgentError,
  AgentNotification,
  AgentResult,
  TokenFields,
} from '../trace/kept-agent.ts';
import type { RateLimit, SdkMessage, WireUsage } from '../trace/kept-sdk.ts';
import {
  lastStopReason,
  type Connection,
  type Session,
  type Turn,
  type TurnError,
} from './connection.ts';
import { RUNTIME_SETUP } from './setup.ts';
import { runtimeTotals } from './usage.ts';

const MOST_NAMES = 10;

type Sdk<Type> = Extract<SdkMessage, { type: Type }>;
type Update = Extract<AgentNotification, { method: 'session/update' }>['params']['update'];

export function turnError({ code, message, data }: AgentError): TurnError {
  const text = [message.replace(/^Internal error: /, ''), data?.details].filter(Boolean).join(': ');
  return { code, kind: data?.errorKind ?? null, message: text };
}

export function flagInvalid(turn: Turn, fields: TokenFields | WireUsage | null | undefined): void {
  const names = Object.entries(fields ?? {}).flatMap(([name, value]) =>
    value === INVALID ? name : [],
  );
  if (names.length > 0)
    turn.invalid_counters = unique([...turn.invalid_counters, ...names]).slice(0, MOST_NAMES);
}

function checked(turn: Turn, fields: TokenFields | null | undefined): TokenFields {
  flagInvalid(turn, fields);
  return fields ?? {};
}

export function closeTurn(turn: Turn, { stopReason, usage, _meta }: AgentResult): void {
  turn.stop_reason = stopReason ?? null;
  turn.token_fields.prompt_response = checked(turn, usage);
  turn.token_fields.result_meta = checked(turn, _meta?.usage);
  turn.token_fields.meta_quota = checked(turn, _meta?.quota?.token_count);
}

export function updateTurn(turn: Turn, update: Update): void {
  if (update.sessionUpdate !== 'usage_update') {
    turn.answer += update.content.text;
    if (update._meta?.usage) turn.token_fields.chunk_meta.push(checked(turn, update._meta.usage));
    return;
  }
  const { used = null, size = null, cost } = update;
  if (used !== null || size !== null) turn.context = { used, size };
  if (typeof cost?.amount === 'number')
    turn.cost = { amount: cost.amount, currency: cost.currency ?? null };
  Object.assign(turn.token_fields.usage_update, checked(turn, update.usage));
}

export function noteRateLimit(session: Session, limit: RateLimit): void {
  // Any 429 is "rejected". Only one for a limit of the plan names that limit, or its reset.
  session.limit_reached ||=
    limit.status === 'rejected' && Boolean(limit.rateLimitType ?? limit.resetsAt);
  if (limit.isUsingOverage || limit.overageInUse) session.overage = 'in_use';
  else if (limit.overageStatus?.startsWith('allowed')) session.overage ??= 'possible';
}

export function noteSystem(
  connection: Connection,
  session: Session,
  turn: Turn | undefined,
  message: Sdk<'system'>,
): void {
  connection.key_source = message.apiKeySource ?? connection.key_source;
  connection.claude_code_version = message.claude_code_version ?? connection.claude_code_version;
  if (!turn || message.parent_tool_use_id || message.isReplay) return;
  if (message.subtype === 'init') {
    const { model, tools } = RUNTIME_SETUP;
    session.setup = {
      ...session.setup,
      [model]: message.model ?? undefined,
      [tools]: message.tools,
    };
  }
  if (message.subtype === 'compact_boundary') session.is_reset = true;
  if (message.status === 'requesting' || message.subtype === 'api_retry') turn.requests_begun += 1;
  if (message.subtype === 'api_retry') turn.retry_statuses.push(message.error_status);
}

export function noteResult(session: Session, turn: Turn, result: Sdk<'result'>): void {
  session.totals = runtimeTotals(result);
  turn.result = {
    is_error: result.is_error === true,
    http_status: result.api_error_status ?? null,
    // A stream that closes cleanly before its last event is passed on as an ordinary `end_turn`.
    cut: result.stop_reason === null && !lastStopReason(turn),
  };
}
