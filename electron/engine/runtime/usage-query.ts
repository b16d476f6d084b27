import { on } from 'node:events';
import { z } from 'zod';
import { tryJson } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import {
  UNKNOWN_PLAN_STATE,
  planStateOf,
  type PlanState,
} from '#shared/plan-usage/from-runtime.ts';
import { blanked } from '#shared/thread/session-options.ts';
import { Child, GRACE_MS, type Program } from '../platform/child.ts';
import { withArguments } from './adapter.ts';

/** It takes seconds, but far longer on a busy machine, and spending waits for its answer. */
const TIMEOUT_MS = 90_000;

export const USAGE_ARGUMENTS = [
  ...'--cli -p --input-format stream-json --output-format stream-json --verbose'.split(' '),
  ...'--setting-sources= --strict-mcp-config --tools= --no-session-persistence'.split(' '),
];

export const USAGE_REQUEST = {
  type: 'control_request',
  request_id: 'u1',
  // Where the runtime knows this field, it spares a scan of all the operator's transcripts.
  request: { subtype: 'get_usage', skip_behaviors: true },
};
const REPLY = /^.*"control_response".*\n/m;

const replySchema = z.object({
  response: z.object({ response: z.object({ rate_limits: z.unknown() }) }),
});

/** Empty if the program ends, or floods its output, before it replies. */
async function nextReply({ stdout }: Child): Promise<string> {
  let output = '';
  for await (const [text] of on(stdout.setEncoding('utf8'), 'data', { close: ['close'] })) {
    output += text;
    if (REPLY.test(output) || output.length > LIMITS.lineBytes) break;
  }
  return REPLY.exec(output)?.[0] ?? '';
}

/**
 * Asks the runtime for plan usage and the credits switch, which costs no model request. It looks
 * them up anew for each question, so one idle process serves both ends of a run.
 */
export class UsageQuery {
  readonly #program: Program;
  #child: Child | undefined;

  constructor(adapter: Program, overridden: string[]) {
    const settings =
      overridden.length > 0 ? ['--settings', JSON.stringify({ env: blanked(overridden) })] : [];
    this.#program = withArguments(adapter, ...USAGE_ARGUMENTS, ...settings);
  }

  /** The runtime gives up on a slow look-up, so one that failed is tried again. */
  async ask(signal: AbortSignal): Promise<PlanState> {
    const state = await this.#askOnce(signal);
    return state.credits === 'unknown' && !signal.aborted ? this.#askOnce(signal) : state;
  }

  async #askOnce(signal: AbortSignal): Promise<PlanState> {
    if (!this.#child || this.#child.stdout.closed) this.#child = new Child(this.#program);
    const child = this.#child;
    const liftLimit = child.limit(TIMEOUT_MS, signal);
    child.stdin.write(`${JSON.stringify(USAGE_REQUEST)}\n`);
    const line = await Promise.race([nextReply(child), child.exit.then(() => '')]).catch(() => '');
    liftLimit();
    const reply = tryJson(replySchema, line);
    return reply
      ? planStateOf(reply.response.response.rate_limits, new Date())
      : UNKNOWN_PLAN_STATE;
  }

  async close(): Promise<void> {
    await this.#child?.end(GRACE_MS);
  }
}
