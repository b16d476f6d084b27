import { estimateTokens } from '../cache/minimum.ts';
import { formatCount, plural } from '../figures.ts';
import { plannedRequests } from '../procedure/cases.ts';
import { outputLimitOf, thinkingOf } from '../procedure/session-options.ts';
import type { Procedure } from '../run/options.ts';
import type { ThreadOutline } from '../thread/thread.ts';

export const CREDITS_WARNING =
  'Live requests spend your plan’s allowance, and can bill paid Usage credits if those are on. This console cannot turn them off.';

/** What the operator is told before agreeing to a live run. */
export function describeSpend(procedure: Procedure, thread: ThreadOutline): string {
  const { characters, media, options } = thread;
  const shape = { model: procedure.model, options };
  const size = [
    `${formatCount(characters)} characters (roughly ${formatCount(estimateTokens(characters))} tokens)`,
    media > 0 && `${plural(media, 'attached file')} (images or documents)`,
    options?.preset && 'Claude Code’s own system prompt',
    procedure.grow > 0 && 'the questions and answers so far',
  ];
  const thinking = thinkingOf(shape).type === 'disabled' ? '' : ', thinking included';
  return `A live run sends ${plural(plannedRequests(procedure), 'model request')} to ${procedure.model}, each of about ${size.filter(Boolean).join(' plus ')}, with at most ${formatCount(outputLimitOf(shape))} tokens of output${thinking}.`;
}

export const PROBE_SPEND = 'A probe sends two tiny prompts, which may cost something.';

export const REHEARSAL_OFFER =
  'A rehearsal of the same run is free and shows what the runtime sends. A real account can differ.';

export function describeSetAside(names: string[]): string {
  return `Set aside, so that no request gets them: ${names.join(', ')}.`;
}

export const CREDITS_UNKNOWN =
  'The runtime could not say whether Usage credits are on, so only the operator’s word stands for that.';

export function describeWatchSpend(maxRequests: number): string {
  return `A live watch lets your client send up to ${plural(maxRequests, 'model request')}, of whatever size and to whichever model it chooses, and then refuses its prompts. ${SLIPS_PAST}`;
}

export const SLIPS_PAST =
  'The limit cannot stop a turn’s own tool loop, titles, prompt suggestions and other requests that no usage event shows, or an adapter that the client starts without the relay.';

export const TOOLS_REALLY_RUN =
  'Scripted tool calls really run, under the client’s own permissions.';

export const USAGE_SETTINGS_URL = 'https://claude.ai/settings/usage';
