import { plural } from '../base/figures.ts';
import { describeWarning } from '../messages/warnings.ts';

export const CREDITS_WARNING =
  'Live requests use your plan’s allowance, and can bill paid Usage credits if those are on. ACP Qualify cannot turn Usage credits off for you.';

export const PROBE_SPEND = 'A probe sends two tiny prompts, which may cost money.';

export const REHEARSAL_OFFER =
  'A rehearsal of the same run is free and shows what Claude Code sends. Results on a real account can differ.';

export function describeSetAside(names: string[]): string {
  return describeWarning({ code: 'variables_set_aside', names });
}

export const CREDITS_UNKNOWN = describeWarning({ code: 'credits_unknown' });

const LIMIT_TERMS =
  'Every request counts, including titles, retries and subagents. At the limit, ACP Qualify stops Claude Code. A request that is already being sent can still exceed the limit, by at most one for each active conversation.';

export function describeWatchSpend(maxRequests: number): string {
  return `A live watch lets your client send up to ${plural(maxRequests, 'model request')}, of any size and to any model. ${LIMIT_TERMS}`;
}

export const TOOLS_REALLY_RUN = describeWarning({ code: 'tools_scripted' });

export const USAGE_SETTINGS_URL = 'https://claude.ai/settings/usage';
