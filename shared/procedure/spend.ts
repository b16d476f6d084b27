import { estimateTokens } from '../cache/rules.ts';
import { formatCount, plural } from '../base/figures.ts';
import { outputLimitOf, thinkingOf } from '../thread/session-options.ts';
import type { ThreadOutline } from '../thread/thread.ts';
import { plannedRequests } from './cases.ts';
import type { Procedure } from './options.ts';

/** Ids and figures take more tokens than prose does, and nobody should agree to too low a number. */
const DENSE_CHARACTERS_PER_TOKEN = 2.3;

function tokenRange(characters: number): string {
  const most = Math.ceil(characters / DENSE_CHARACTERS_PER_TOKEN);
  return `roughly ${formatCount(estimateTokens(characters))} to ${formatCount(most)}`;
}

/** What the user is told before agreeing to a live run. */
export function describeSpend(procedure: Procedure, thread: ThreadOutline): string {
  const { characters, media, options } = thread;
  const shape = { model: procedure.model, options };
  const size = [
    `${formatCount(characters)} characters (${tokenRange(characters)} tokens)`,
    media > 0 && `${plural(media, 'attached file')} (images or documents)`,
    options?.preset && 'Claude Code’s own system prompt',
    procedure.grow > 0 && 'the questions and answers so far',
  ];
  const thinking = thinkingOf(shape).type === 'disabled' ? '' : ', thinking included';
  return `A live run sends ${plural(plannedRequests(procedure), 'model request')} to ${procedure.model}, each of about ${size.filter(Boolean).join(' plus ')}, with at most ${formatCount(outputLimitOf(shape))} tokens of output${thinking}. ${describeStops(procedure)}`;
}

export function describeStops({ repeat, grow }: Procedure): string {
  const series = [repeat > 1 && 'a repeat', grow > 0 && 'a prompt of the growing conversation']
    .filter(Boolean)
    .join(' or ');
  return `The run stops at the first case that does not pass${series ? `, with one exception: if ${series} misses the cache, the rest of that series is still sent` : ''}.`;
}
