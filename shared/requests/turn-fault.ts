import type { Fault } from '../messages/fault.ts';
import { plural } from '../base/figures.ts';
import type { ReasonCode } from '../messages/reasons.ts';
import { impliedRequests, type Turn, type TurnError } from './connection.ts';

const AUTH_REQUIRED = -32_000;
const RESOURCE_NOT_FOUND = -32_002;
const NEEDS_LOGIN =
  /authenticat|not logged in|log ?in required|api[ _]key (?:is )?(?:missing|required|not)/i;
const BILLING = /extra usage|usage credits|credit balance|billing/i;

/** NaN where the service gave none. */
export function httpStatusOf({ message }: TurnError, turn: Turn | undefined): number {
  return turn?.result?.http_status ?? Number(/API Error: (\d{3})/.exec(message)?.[1]);
}

function classify(error: TurnError, turn: Turn | undefined): ReasonCode {
  const { code, kind, message } = error;
  const status = httpStatusOf(error, turn);
  if (kind === 'authentication_failed' || status === 401 || status === 403) return 'login_rejected';
  if (code === AUTH_REQUIRED || (!status && NEEDS_LOGIN.test(message))) return 'login_required';
  if (code === RESOURCE_NOT_FOUND) return 'session_not_found';
  if (message.includes('not your usage limit')) return 'server_error';
  if (kind === 'rate_limit' || status === 429) return 'rate_limited';
  if (kind === 'billing_error' || status === 402 || BILLING.test(message)) return 'billing_refused';
  if (kind === 'model_not_found' || status === 404) return 'model_unavailable';
  if (kind === 'max_output_tokens') return 'max_tokens';
  if (turn && turn.answers.length > 0 && !status) return 'stream_cut';
  if (kind === 'server_error' || kind === 'overloaded' || status >= 500) return 'server_error';
  return status >= 400 ? 'bad_request' : 'adapter_error';
}

export function errorFault(error: TurnError, turn?: Turn): Fault {
  return { code: classify(error, turn), detail: `The error was: ${error.message}` };
}

/** Why a turn that the agent answered did not end normally. */
export function turnFault(turn: Turn): Fault | null {
  if (turn.error) return errorFault(turn.error, turn);
  if (turn.stop_reason === 'refusal') return { code: 'model_refused' };
  if (turn.stop_reason === 'max_tokens') return { code: 'max_tokens' };
  if (turn.stop_reason === 'max_turn_requests') return { code: 'tool_requested' };
  if (turn.stop_reason !== 'end_turn') {
    return {
      code: 'adapter_error',
      detail: `The turn ended with ${turn.stop_reason ?? 'no stop reason'}`,
    };
  }
  if (turn.result?.is_error) return errorFault({ code: 0, kind: null, message: turn.answer }, turn);
  return turn.result?.cut ? { code: 'stream_cut' } : null;
}

/** Whether Claude Code has gone on by itself within a turn, or is about to. */
export function runawayFault(turn: Turn): Fault | null {
  const count = impliedRequests(turn);
  const detail = `ACP Qualify saw it start ${plural(count, 'request')}`;
  const endings = turn.answers.map(({ usage }) => usage?.stop_reason);
  if (endings.includes('max_tokens')) return { code: 'max_tokens', detail };
  if (endings.includes('tool_use')) return { code: 'tool_requested', detail };
  return count > 1 ? { code: 'extra_request', detail } : null;
}
