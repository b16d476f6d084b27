// The findings, and how the simulator's prediction fared, in words.
import { missesIn, type Finding } from '../cache/findings.ts';
import { isDecisive } from '../cache/judge.ts';
import { formatCount, formatUsd, plural } from '../base/figures.ts';
import { aside, findingText, type FindingBlock, type ParagraphBlock } from '../document/blocks.ts';
import { isMainConversation } from '../requests/request.ts';
import { formatTotal, total } from '../trace/tokens.ts';
import type { Report } from './schema.ts';
import { separateCallsIn } from './separate-calls.ts';

const LISTED_REQUESTS = 10;

const TOKEN_WORDS: Record<Finding['kind'], string> = {
  miss: 'paid for again',
  expired: 'expired',
  uncached: 'uncached',
  unasked: 'not asked for',
  short_lifetime: 'written',
  duplicate: 'twice',
  unshared: 'paid for again',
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
    ? `${message} This is inferred, and not proven.`
    : message;
}

const PRICE_NOTE =
  'Dollars are an estimate at API list price, to rank by. They are no bill, and no share of your plan.';

type Costed = Pick<Finding, 'kind' | 'tokens' | 'cost_usd'> & Partial<Finding>;

export function describeCost({ kind, tokens, cost_usd, overlapping_tokens }: Costed): string {
  if (kind === 'ignored') return 'a change was ignored';
  if (tokens === null) return 'tokens unreported';
  const words = overlapping_tokens ? 'lost to this cause by itself' : TOKEN_WORDS[kind];
  const amount = `${plural(tokens, 'token')} ${words}`;
  return cost_usd ? `${amount}, ${formatUsd(cost_usd)}` : amount;
}

function describeOutlook({ recurrence, projected }: Finding): string | undefined {
  const sentences = recurrence ? [`It happens ${recurrence}.`] : [];
  if (projected) {
    const { history_tokens, tokens, cost_usd } = projected;
    const price = cost_usd === null ? '' : ` (${formatUsd(cost_usd)})`;
    sentences.push(
      `With ${formatCount(history_tokens)} tokens of history, it loses up to ${formatCount(tokens)}${price} each time.`,
    );
  }
  return sentences.join(' ') || undefined;
}

export function findingBlock(finding: Finding): FindingBlock {
  const title = `${describeRequests(finding.requests)} (${describeCost(finding)})`;
  const { remedy } = finding;
  return {
    kind: 'finding',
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
  const later = `After the first, each of the separate calls paid for ${plural(paid, 'token')} on average, and read ${formatCount(read)} from the cache.`;
  if (!unshared) return count > 0 ? later : null;
  const each = Number(unshared.tokens) / unshared.requests.length;
  return `${plural(unshared.requests.length, 'call')} paid again for the same text, about ${formatCount(each)} tokens each. ${later}`;
}

/** For JSON, where a finding's price and outlook are fields of their own. */
export function describeFinding(finding: Finding): string {
  return findingText({ ...findingBlock({ ...finding, cost_usd: null }), outlook: undefined });
}

/** How many requests missed, and what that cost. Null while none could be judged. */
export function describeMisses({
  findings,
  reuse,
}: Pick<Report, 'findings' | 'reuse'>): string | null {
  const { count, lost } = missesIn(findings);
  const judged = plural(reuse.of, 'judged request');
  if (reuse.of === 0) return null;
  if (count === 0) return `0 of ${judged} missed the cache.`;
  return `${formatCount(count)} of ${judged} missed the cache, and ${plural(lost, 'token')} ${lost === 1 ? 'was' : 'were'} paid for again.`;
}

const LEFT_UNJUDGED = {
  new_conversation: 'began a new conversation',
  restarted: 'began anew within a session, as after a compaction',
  untraced: 'could not be matched with an earlier request',
  unreported: 'could not be compared for lack of a cache counter',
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
      `${describeRequests(alike)} ${what}, and ${alike.length === 1 ? 'was' : 'were'} not judged.`,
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
      `The simulator, given the same prompts, agrees with the service on ${compared.length === 1 ? 'the' : 'all'} ${plural(compared.length, 'judged request')}.`,
    ];
  return [...Map.groupBy(differing, ({ predicted_hit }) => predicted_hit)].map(
    ([wasHitPredicted, requests]) => {
      const read = (field: 'predicted_read_tokens' | 'cache_read_input_tokens'): string =>
        formatTotal(total(requests.map((request) => request[field])));
      const meaning = wasHitPredicted
        ? 'The service missed where the published rules give a hit, so the client is not at fault.'
        : 'The service hit where the published rules give a miss, so a rehearsal of this would be too strict.';
      return `${describeRequests(requests.map(({ number }) => number))}: the simulator reads about ${read('predicted_read_tokens')} tokens, and the service read ${read('cache_read_input_tokens')}. ${meaning}`;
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
