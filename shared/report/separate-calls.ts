// Calls that continue no conversation, and can still share the start of their prompts.
import { difference, exactSum, promptTotal, share, type Count } from '../trace/tokens.ts';
import type { RequestReport } from './schema.ts';

export interface SeparateCalls {
  /** Without the run's first, which had nothing to share. */
  count: number;
  /** The mean tokens of a call: those that were written or uncached, and those that were read. */
  paid: Count;
  read: Count;
}

export function separateCallsIn(requests: RequestReport[]): SeparateCalls {
  const calls = requests.filter(({ unjudged_because }) => unjudged_because === 'new_conversation');
  const read = exactSum(calls.map((one) => one.cache_read_input_tokens));
  const paid = difference(exactSum(calls.map(promptTotal)), read);
  return { count: calls.length, paid: share(paid, calls.length), read: share(read, calls.length) };
}
