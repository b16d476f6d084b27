import type { Agent } from '#shared/agents/probe.ts';
import { digest } from '../digest.ts';

/** An agent is its command line. */
export function agentKey({ built_in, descriptor }: Pick<Agent, 'built_in' | 'descriptor'>): string {
  return built_in ? 'built-in' : digest([descriptor.command, descriptor.args]);
}
