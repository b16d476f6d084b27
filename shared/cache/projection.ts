// What a finding comes to in real use. A scenario of one-line questions makes the worst look trivial.
import { z } from 'zod';
import { formatCount, plural } from '../base/figures.ts';
import { costAboveRead, pricingOf } from '../requests/pricing.ts';
import { isMainConversation } from '../requests/request.ts';
import { blocksIn, sectionOf, tokensOfBlocks } from '../trace/prompt.ts';
import { promptTotal } from '../trace/tokens.ts';
import type { CauseName } from './causes.ts';
import { followsRestart, type JudgedRequest } from './judge.ts';
import type { FindingPart } from './parts.ts';

const HISTORY_TOKENS = 50_000;

export const projectionSchema = z
  .object({ history_tokens: z.int(), tokens: z.int(), cost_usd: z.number().nullable() })
  .describe('The most that one such loss comes to with that much history, at list price.');
export type Projection = z.infer<typeof projectionSchema>;

/** What stands before the history: the tools, the system prompt and Claude Code's context. */
function preambleOf({ previous, request, first }: JudgedRequest): number {
  const { prompt, usage } = previous ?? request;
  if (!prompt) return promptTotal(first.usage) ?? 0;
  const blocks = blocksIn(prompt);
  const preamble = blocks.filter((one) => sectionOf(one) !== 'messages' || one.label === 'context');
  // In a live run, the simulator's estimates only give the share of the service's own count.
  const whole = tokensOfBlocks(blocks);
  return (tokensOfBlocks(preamble) * (promptTotal(usage) ?? whole)) / (whole || 1);
}

export function projectionOf(part: FindingPart, judged: JudgedRequest): Projection | null {
  const isLoss =
    'kind' in part ? part.diagnosis.name !== 'below_minimum' : part.waste === 'unmarked';
  if (!isLoss || part.tokens === null) return null;
  const kept = Math.max(0, (judged.reusable ?? 0) - part.tokens);
  const preamble = preambleOf(judged);
  const tokens = HISTORY_TOKENS + Math.round(Math.max(0, preamble - kept));
  const pricing = pricingOf(judged.request, HISTORY_TOKENS + preamble);
  return {
    history_tokens: HISTORY_TOKENS,
    tokens,
    cost_usd: pricing && costAboveRead(tokens, pricing),
  };
}

/** A scenario brings these about more often than real use does. */
const OCCASIONS: Partial<Record<CauseName, string>> = {
  git_status: 'at each restart after the git status has changed',
  claude_md: 'at each restart after one of those files is edited',
  new_day: 'at a conversation’s first restart on each new day',
};

/** `own` are the finding's requests, among `all` those of the run. */
export function recurrenceOf(
  part: FindingPart,
  own: JudgedRequest[],
  all: JudgedRequest[],
): string | null {
  const among = (count: number, noun: string): string =>
    `${formatCount(own.length)} of ${plural(count, noun)}`;
  if ('waste' in part && part.waste.startsWith('unshared')) {
    const later = all.filter(({ unjudgedBecause }) => unjudgedBecause === 'new_conversation');
    return `in ${among(later.length, 'call')} after the first`;
  }
  if ('waste' in part && (part.waste === 'title' || part.waste === 'suggestion')) {
    const prompts = all.filter(({ request }) => request.purpose === 'prompt');
    return `for ${among(prompts.length, 'prompt')}`;
  }
  if (!('kind' in part) || part.kind === 'uncached') return null;
  const occasion = OCCASIONS[part.diagnosis.name];
  if (occasion) return occasion;
  const followUps = all.filter(({ reusable }) => reusable !== null);
  if (!own.every(followsRestart)) return `in ${among(followUps.length, 'follow-up request')}`;
  const restarts = followUps.filter(
    (one) => isMainConversation(one.request) && followsRestart(one),
  );
  return own.length >= restarts.length
    ? 'at every restart'
    : `at ${among(restarts.length, 'restart')}`;
}
