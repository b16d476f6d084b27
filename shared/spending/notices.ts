import { plural } from '../base/figures.ts';
import { describeWarning } from '../messages/warnings.ts';

export const CREDITS_WARNING =
  'Live requests spend your plan’s allowance, and can bill paid Usage credits if those are on. This console cannot turn them off.';

export const PROBE_SPEND = 'A probe sends two tiny prompts, which may cost something.';

export const REHEARSAL_OFFER =
  'A rehearsal of the same run is free and shows what the runtime sends. A real account can differ.';

export function describeSetAside(names: string[]): string {
  return describeWarning({ code: 'variables_set_aside', names });
}

export const CREDITS_UNKNOWN = describeWarning({ code: 'credits_unknown' });

const LIMIT_TERMS =
  'Every request counts, also titles, retries and subagents. At the limit, Claude Code is ended. Only a request that was already leaving can pass it: one for each conversation under way.';

export function describeWatchSpend(maxRequests: number): string {
  return `A live watch lets your client send up to ${plural(maxRequests, 'model request')}, of whatever size and to whichever model it chooses. ${LIMIT_TERMS}`;
}

export const TOOLS_REALLY_RUN = describeWarning({ code: 'tools_scripted' });

export const USAGE_SETTINGS_URL = 'https://claude.ai/settings/usage';
