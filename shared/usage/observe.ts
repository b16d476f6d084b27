import { unique } from '../text.ts';
import type {
  AgentError,
  AgentMessage,
  AgentNotification,
  TokenFields,
} from '../wire/agent-message.ts';
import { INVALID, type RateLimit, type SdkMessage, type WireUsage } from '../wire/sdk-message.ts';
import { enter, isFromMainSession } from './ledger.ts';
import type { Session, Turn, TurnError } from './session.ts';

const MOST_NAMES = 10;

function overageOf(limit: RateLimit): Session['overage'] {
  if (limit.isUsingOverage || limit.overageInUse) return 'in_use';
  return limit.overageStatus?.startsWith('allowed') ? 'possible' : null;
}

export function turnError({ code, message, data }: AgentError): TurnError {
  const text = [message.replace(/^Internal error: /, ''), data?.details].filter(Boolean).join(': ');
  return { code, kind: data?.errorKind ?? null, message: text };
}

/** Notes the fields that are not counts, and gives all of them back. */
function flagged<T extends TokenFields | WireUsage>(turn: Turn, fields: T | null | undefined): T {
  const names = Object.entries(fields ?? {}).flatMap(([name, value]) =>
    value === INVALID ? name : [],
  );
  turn.invalid_counters = unique([...turn.invalid_counters, ...names]).slice(0, MOST_NAMES);
  return fields ?? ({} as T);
}

function observeSdkMessage(session: Session, turn: Turn, message: SdkMessage): void {
  if (message.type === 'stream_event') {
    const { event } = message;
    flagged(turn, event.type === 'message_start' ? event.message.usage : event.usage);
  }
  const known = Object.keys(session.usage.requests).length;
  enter(session.usage, message);
  turn.request_ids.push(...Object.keys(session.usage.requests).slice(known));

  if (message.type === 'system') {
    if (message.subtype === 'init') session.resolved_model = message.model ?? null;
    if (message.status === 'requesting' || message.subtype === 'api_retry')
      turn.requests_begun += 1;
  }
  if (message.type === 'result') {
    turn.result = {
      is_error: message.is_error === true,
      http_status: message.api_error_status ?? null,
      // A stream that closes cleanly before its last event is passed on as an ordinary `end_turn`.
      cut:
        message.stop_reason === null && !Object.values(session.usage.requests).at(-1)?.stop_reason,
    };
  }
}

function observeNotification(session: Session, { method, params }: AgentNotification): void {
  if (method === '_claude/sdkMessage' && params.message.type === 'rate_limit_event') {
    session.limit_reached ||= params.message.rate_limit_info.status === 'rejected';
    if (session.overage !== 'in_use')
      session.overage = overageOf(params.message.rate_limit_info) ?? session.overage;
  }
  // Whatever comes before the first prompt is replayed history.
  const turn = session.turns.at(-1);
  if (!turn) return;

  if (method === '_claude/sdkMessage' && isFromMainSession(params.message)) {
    observeSdkMessage(session, turn, params.message);
  }
  if (method !== 'session/update') return;
  const { update } = params;
  if (update.sessionUpdate === 'agent_message_chunk') {
    turn.answer += update.content.text;
    const call = flagged(turn, update._meta?.usage);
    if (Object.keys(call).length > 0) turn.token_fields.chunk_meta.push(call);
    return;
  }
  const { used = null, size = null, cost } = update;
  if (used !== null || size !== null) turn.context = { used, size };
  if (typeof cost?.amount === 'number')
    turn.cost = { amount: cost.amount, currency: cost.currency ?? null };
  Object.assign(turn.token_fields.usage_update, flagged(turn, update.usage));
}

/** Adds what one message from the agent says to the session's facts. */
export function observe(session: Session, message: AgentMessage): void {
  if (!('id' in message)) return observeNotification(session, message);
  const turn = session.turns.at(-1);
  if ('method' in message) {
    session.refused_methods = unique([...session.refused_methods, message.method]).slice(
      0,
      MOST_NAMES,
    );
  } else if ('error' in message) {
    if (turn) turn.error = turnError(message.error);
  } else if (turn) {
    turn.stop_reason = message.result?.stopReason ?? null;
    turn.token_fields.prompt_response = flagged(turn, message.result?.usage);
    turn.token_fields.result_meta = flagged(turn, message.result?._meta?.usage);
    turn.token_fields.meta_quota = flagged(turn, message.result?._meta?.quota?.token_count);
  } else {
    session.agent_version = message.result?.agentInfo?.version ?? session.agent_version;
    session.auth_methods.push(...(message.result?.authMethods ?? []).map(({ name }) => name));
    session.usage.native_session_id ??= message.result?.sessionId ?? null;
  }
}
