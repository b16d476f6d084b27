import { z } from 'zod';
import { tryJson } from '#shared/input.ts';
import {
  UNKNOWN_PLAN_STATE,
  planStateOf,
  rateLimitsSchema,
  type PlanState,
} from '#shared/plan-usage/from-runtime.ts';
import { blanked } from '#shared/run/session-options.ts';
import { capture } from '../process/capture.ts';
import type { Program } from '../process/child.ts';
import { withArguments } from './adapter.ts';

const TIMEOUT_MS = 12_000;

export const USAGE_ARGUMENTS = [
  ...'--cli -p --input-format stream-json --output-format stream-json --verbose'.split(' '),
  ...'--setting-sources= --strict-mcp-config --tools= --no-session-persistence'.split(' '),
];

export const USAGE_REQUEST = {
  type: 'control_request',
  request_id: 'u1',
  request: { subtype: 'get_usage' },
};
const REPLY = /^.*"control_response".*\n/m;

const replySchema = z.object({
  response: z.object({ response: z.object({ rate_limits: rateLimitsSchema }) }),
});

/** Asks the runtime for plan usage and the credits switch. This costs no model request. */
export async function queryPlanState(
  adapter: Program,
  overridden: string[],
  signal: AbortSignal,
): Promise<PlanState> {
  const settings =
    overridden.length > 0 ? ['--settings', JSON.stringify({ env: blanked(overridden) })] : [];
  const { stdout } = await capture(withArguments(adapter, ...USAGE_ARGUMENTS, ...settings), {
    timeoutMs: TIMEOUT_MS,
    signal,
    dialogue: {
      input: `${JSON.stringify(USAGE_REQUEST)}\n`,
      isAnswered: (text) => REPLY.test(text),
    },
  });
  const reply = tryJson(replySchema, REPLY.exec(stdout)?.[0] ?? '');
  return reply ? planStateOf(reply.response.response.rate_limits, new Date()) : UNKNOWN_PLAN_STATE;
}
