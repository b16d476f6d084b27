import type { Agent } from '#shared/agents/probe.ts';
import { digest } from '../base/digest.ts';

/** An agent is its command line with its variables. A free probe of Claude never replaces a paid one. */
export function agentKey({ built_in, descriptor, variables, probe }: Agent): string {
  if (built_in)
    return probe?.record.options.mode === 'rehearsal' ? 'built-in, rehearsed' : 'built-in';
  return digest([descriptor.command, descriptor.args, ...(variables ? [variables] : [])]);
}
