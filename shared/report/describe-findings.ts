// The findings, and how the simulator's prediction fared, in words.
import { missesIn, type Finding } from '../cache/findings.ts';
import { isDecisive } from '../cache/judge.ts';
import { formatCount, formatUsd, plural } from '../base/figures.ts';
import { aside, findingText, type FindingBlock, type ParagraphBlock } from '../document/blocks.ts';
import { isMainConversation } from '../requests/request.ts';
import { formatTotal, total } from '../trace/tokens.ts';
import type { Report, RequestReport } from './schema.ts';
import { separateCallsIn } from './separate-calls.ts';

const LISTED_REQUESTS = 10;

const TOKEN_WORDS: Record<Finding['kind'], string> = {
  miss: 'lost from the cache',
  expired: 'expired',
  uncached: 'sent uncached',
  unasked: 'in background requests',
  short_lifetime: 'cached for five minutes',
  duplicate: 'sent twice',
  unshared: 'repeated across calls',
  ignored: 'affected',
};

/** `numbers` count from 1. */
export function describeRequests(numbers: number[]): string {
  const more =
    numbers.length > LISTED_REQUESTS
      ? ` and ${formatCount(numbers.length - LISTED_REQUESTS)} more`
      : '';
  return `${numbers.length === 1 ? 'Request' : 'Requests'} ${numbers.slice(0, LISTED_REQUESTS).join(', ')}${more}`;
}

export function describeCause({
  evidence,
  message,
  cause,
}: Pick<Finding, 'evidence' | 'message' | 'cause'>): string {
  return evidence === 'inferred' && cause !== 'unknown'
    ? `${message} This cause is likely, but not proven.`
    : message;
}

const PRICE_NOTE =
  'Dollar amounts are estimates at API list prices, for ranking the findings. They are not a bill or a share of your plan.';

type Costed = Pick<Finding, 'kind' | 'tokens' | 'cost_usd'> & Partial<Finding>;

export function describeCost({ kind, tokens, cost_usd, overlapping_tokens }: Costed): string {
  if (kind === 'ignored') return 'a change was ignored';
  if (tokens === null) return 'tokens unreported';
  const words = overlapping_tokens ? 'lost even if the other causes are fixed' : TOKEN_WORDS[kind];
  const amount = `${plural(tokens, 'token')} ${words}`;
  return cost_usd ? `${amount}, ${formatUsd(cost_usd)}` : amount;
}

function describeOutlook({ recurrence, projected }: Finding): string | undefined {
  const sentences = recurrence ? [`This happens ${recurrence}.`] : [];
  if (projected) {
    const { history_tokens, tokens, cost_usd } = projected;
    const price = cost_usd === null ? '' : ` (${formatUsd(cost_usd)})`;
    sentences.push(
      `With ${formatCount(history_tokens)} tokens of history behind it, each such miss would lose up to ${formatCount(tokens)} tokens${price}.`,
    );
  }
  return sentences.join(' ') || undefined;
}

export function findingBlock(finding: Finding): FindingBlock {
  const title = `${describeRequests(finding.requests)} (${describeCost(finding)})`;
  const { label, remedy } = finding;
  return {
    kind: 'finding',
    label,
    title,
    cause: describeCause(finding),
    outlook: describeOutlook(finding),
    remedy,
  };
}

/** How to read the findings' figures. */
export function findingsNote(findings: Finding[]): ParagraphBlock {
  const hasOverlap = findings.some(({ overlapping_tokens }) => overlapping_tokens > 0);
  const hasPrices = findings.some(({ cost_usd, projected }) => cost_usd || projected?.cost_usd);
  const overlap = 'Several causes can lose the same tokens, so their figures do not add up.';
  return aside([hasOverlap && overlap, hasPrices && PRICE_NOTE].filter(Boolean).join(' '));
}

/** What separate calls paid for, where that is all that a run has to show. Null if it had none. */
export function describeSeparateCalls({ findings, model_requests }: Report): string | null {
  const { count, paid, read } = separateCallsIn(model_requests);
  if (paid === null || read === null) return null;
  const unshared = findings.find(({ kind }) => kind === 'unshared');
  const later = `On average, each call after the first paid full price for ${plural(paid, 'token')} and read ${formatCount(read)} from the cache.`;
  if (!unshared) return count > 0 ? later : null;
  const each = Number(unshared.tokens) / unshared.requests.length;
  return `${plural(unshared.requests.length, 'call')} repeated the same text without reading it from the cache, about ${formatCount(each)} tokens each. ${later}`;
}

/** For JSON, where a finding's price and outlook are fields of their own. */
export function describeFinding(finding: Finding): string {
  return findingText({ ...findingBlock({ ...finding, cost_usd: null }), outlook: undefined });
}

function describeHits(count: number, which: string): string {
  if (count === 1) return `The follow-up request${which} hit the cache.`;
  const all = count === 2 ? 'Both' : `All ${formatCount(count)}`;
  return `${all} follow-up requests${which} hit the cache.`;
}

/** It continues a conversation, and counts neither as a hit nor as a miss. */
function isUnchecked({ outcome, unjudged_because }: RequestReport): boolean {
  return (
    outcome === 'excused' || unjudged_because === 'untraced' || unjudged_because === 'unreported'
  );
}

/** How many requests missed, and what that cost. Null while none could be judged. */
export function describeMisses({ findings, reuse, model_requests }: Report): string | null {
  if (reuse.of === 0) return null;
  const { count, lost } = missesIn(findings);
  const which = model_requests.some(isUnchecked) ? ' that could be checked' : '';
  if (count === 0) return describeHits(reuse.of, which);
  const requests =
    reuse.of === 1
      ? 'The follow-up request'
      : `${formatCount(count)} of ${plural(reuse.of, 'follow-up request')}`;
  return `${requests}${which} missed the cache, and lost ${plural(lost, 'cached token')}.`;
}

const LEFT_UNJUDGED = {
  new_conversation: 'began a new conversation',
  restarted: 'started over within a session, as after a compaction',
  untraced: 'could not be matched with an earlier request',
  unreported: 'lacked the per-request token counts that a comparison needs',
};

/** The requests of conversations in which a loss could hide, although the others passed. */
export function describeUnjudged({ model_requests, reuse, reason }: Report): string[] {
  if (reuse.of === 0) return [];
  const sessions = new Set<string | null>();
  const numbers = new Map<string, number[]>();
  for (const [index, request] of model_requests.entries()) {
    const { session, unjudged_because: because } = request;
    const isRestart = because === 'new_conversation' && sessions.has(session);
    if (isMainConversation(request)) sessions.add(session);
    if (!because || because === 'first' || because === 'aside') continue;
    if (because === 'untraced' && reason?.code === 'continuation_unknown') continue;
    const what = LEFT_UNJUDGED[isRestart ? 'restarted' : because];
    const alike = numbers.get(what) ?? [];
    alike.push(index + 1);
    numbers.set(what, alike);
  }
  return [...numbers].map(
    ([what, alike]) =>
      `${describeRequests(alike)} ${what}, so ${alike.length === 1 ? 'it was' : 'they were'} not checked for a cache hit.`,
  );
}

export function unaskedCount({ findings }: Report): number {
  const unasked = findings.filter(({ kind }) => kind === 'unasked');
  return unasked.reduce((count, { requests }) => count + requests.length, 0);
}

/** One line if the service did as the simulator predicts, and otherwise a line for each way in which not. */
export function predictionLines({ model_requests }: Report): string[] {
  const compared = [...model_requests.entries()]
    .filter(([, request]) => request.predicted_hit !== null && isDecisive(request))
    .map(([index, request]) => ({ ...request, number: index + 1 }));
  const differing = compared.filter(
    ({ predicted_hit, lost_tokens }) => predicted_hit !== (lost_tokens === 0),
  );
  if (compared.length === 0) return [];
  if (differing.length === 0)
    return [
      `Given the same prompts, the simulator agrees with the real API on ${compared.length === 1 ? 'the' : 'all'} ${plural(compared.length, 'follow-up request')}.`,
    ];
  return [...Map.groupBy(differing, ({ predicted_hit }) => predicted_hit)].map(
    ([wasHitPredicted, requests]) => {
      const read = (field: 'predicted_read_tokens' | 'cache_read_input_tokens'): string =>
        formatTotal(total(requests.map((request) => request[field])));
      const meaning = wasHitPredicted
        ? 'The API missed the cache where its published rules predict a hit, so the client is not at fault.'
        : 'The API hit the cache where its published rules predict a miss, so a rehearsal would be too strict here.';
      return `${describeRequests(requests.map(({ number }) => number))}: the simulator predicts a cache read of about ${read('predicted_read_tokens')} tokens, and the API read ${read('cache_read_input_tokens')}. ${meaning}`;
    },
  );
}

export function describePromptParts({
  tools,
  system,
  context,
  history,
}: NonNullable<Report['prompt_parts']>): string {
  return `The last prompt had about ${formatCount(tools)} tokens of tools, ${formatCount(system)} of system prompt, ${formatCount(context)} of Claude Code’s own context and ${formatCount(history)} of history.`;
}
