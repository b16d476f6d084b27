// Each request's parts in the findings: what it wasted, and what mending that would save.
import { roundUsd } from '../base/figures.ts';
import { costAboveRead, pricingOf, type Pricing } from '../requests/pricing.ts';
import { isOnClaude, type ModelRequest } from '../requests/request.ts';
import { changesIn } from '../requests/setup.ts';
import { COUNTERS, PROMPT_COUNTERS, promptTotal, total, type Count } from '../trace/tokens.ts';
import type { Diagnosis } from './causes.ts';
import { hasSameInstructions } from './continuation.ts';
import type { JudgedRequest } from './judge.ts';
import type { WasteName } from './wastes.ts';

interface Figures {
  tokens: Count;
  /** What a fix would save at list price. Null if the model has no price. */
  usd: number | null;
  /** An earlier difference in the same prompt had already lost these tokens. */
  is_hidden?: true;
}

/** As it is stored. Parts that differ only in their figures are one finding. */
export type FindingPart = Figures &
  ({ kind: 'miss' | 'expired' | 'uncached'; diagnosis: Diagnosis } | { waste: WasteName });

/** For tokens that would have been read from the cache. */
function unread(tokens: Count, pricing: Pricing | null): Figures {
  if (tokens === null || !pricing) return { tokens, usd: null };
  return { tokens, usd: costAboveRead(tokens, pricing) };
}

function lossesOf(judged: JudgedRequest, pricing: Pricing | null): FindingPart[] {
  const { outcome, diagnosis, differences, expired, expiry, request } = judged;
  if (outcome === 'excused' && diagnosis && !expiry)
    return [{ kind: 'uncached', diagnosis, ...unread(request.usage.input_tokens, pricing) }];
  const parts = differences.map((difference, index): FindingPart => ({
    kind: 'miss',
    diagnosis: difference.diagnosis,
    ...unread(difference.tokens, pricing),
    is_hidden: index > 0 || undefined,
  }));
  if (expiry) parts.push({ kind: 'expired', diagnosis: expiry, ...unread(expired, pricing) });
  return parts;
}

function uncachedPart({ prompt, usage }: ModelRequest, pricing: Pricing | null): FindingPart {
  const figures = unread(usage.input_tokens, pricing && { ...pricing, unread: pricing.input });
  if (prompt?.marks.length !== 0) return { waste: 'unmarked', ...figures };
  return { kind: 'uncached', diagnosis: { name: 'no_marks', evidence: 'prompts' }, ...figures };
}

/** An hour's lifetime would have kept what expired early, and made every other write dearer. */
function savingOfLongLifetime(judged: JudgedRequest, written: number, pricing: Pricing): number {
  const kept = judged.expiry?.name === 'expired_early' ? Math.min(written, judged.expired) : 0;
  const { shortWrite, longWrite, read } = pricing;
  return kept * (shortWrite - read) - (written - kept) * (longWrite - shortWrite);
}

function wasteOf(judged: JudgedRequest, pricing: Pricing | null): FindingPart[] {
  const { purpose, usage, read, duplicate_tokens, unshared, is_pass } = judged.request;
  if (is_pass) return [];
  if (purpose === 'title' || purpose === 'suggestion' || purpose === 'other') {
    const tokens = total(PROMPT_COUNTERS.map((counter) => usage[counter])).value;
    const isWhole = COUNTERS.every((counter) => usage[counter] !== null);
    const usd = pricing && isWhole ? roundUsd(pricing.usd) : null;
    return [{ waste: purpose, tokens, usd }];
  }
  const parts: FindingPart[] = [];
  const shortLived = usage.cache_creation.ephemeral_5m_input_tokens;
  // Subagents write for five minutes by default, so theirs is no sign of a fault.
  if (shortLived && purpose !== 'subagent') {
    const usd = pricing && roundUsd(savingOfLongLifetime(judged, shortLived, pricing));
    parts.push({ waste: 'short_lifetime', tokens: shortLived, usd });
  }
  if (duplicate_tokens !== undefined) {
    const rate = judged.outcome === 'hit' ? pricing?.read : pricing?.unread;
    const usd = rate === undefined ? null : roundUsd(duplicate_tokens * rate);
    parts.push({ waste: 'duplicate', tokens: duplicate_tokens, usd });
  }
  if (unshared && judged.unjudgedBecause === 'new_conversation') {
    const paid = (promptTotal(usage) ?? Infinity) - (read ?? 0);
    const waste = unshared.is_in_system ? 'unshared_system' : 'unshared';
    parts.push({ waste, ...unread(Math.min(unshared.tokens, paid), pricing) });
  }
  return parts;
}

function isSystemPromptIgnored({ request, previous }: JudgedRequest): boolean {
  if (!request.prompt || !previous?.prompt || request.session !== previous.session) return false;
  // A client that gives none on resume means to keep the first.
  const isChanged = changesIn(previous.setup, request.setup, ['systemPrompt']).some(
    (name) => request.setup[name] !== undefined,
  );
  return isChanged && hasSameInstructions(request, previous);
}

export function partsOf(judged: JudgedRequest[]): FindingPart[][] {
  const uncached = new Set<ModelRequest | undefined>();
  for (const { repeatsUncached, previous, request } of judged)
    if (repeatsUncached) uncached.add(previous).add(request);
  return judged.map((one) => {
    const pricing = pricingOf(one.request);
    const parts = lossesOf(one, pricing);
    if (uncached.has(one.request)) parts.push(uncachedPart(one.request, pricing));
    if (isSystemPromptIgnored(one))
      parts.push({ waste: 'ignored', tokens: null, usd: pricing && 0 });
    if (isOnClaude(one.request)) parts.push(...wasteOf(one, pricing));
    return parts;
  });
}
