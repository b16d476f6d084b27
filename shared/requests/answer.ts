// A model's message, however often and wherever it shows.
import { INVALID } from '../trace/keep.ts';
import type { ApiMessage } from '../trace/kept-sdk.ts';
import {
  COUNTERS,
  byCounter,
  cachedBy,
  difference,
  exactSum,
  plus,
  type Count,
  type Counter,
} from '../trace/tokens.ts';
import type { Answer } from './connection.ts';
import { countIn, mergeMessage, unreportedUsage, type RequestUsage } from './usage.ts';

/** With several passes, the first says what was read, and the last what is left cached. */
export function cacheUseOf(
  usage: RequestUsage,
  passes: Answer['passes'],
): { read: Count; cached: Count } {
  const own = passes?.filter(({ type }) => type === 'message') ?? [];
  if (own.length < 2) return { read: usage.cache_read_input_tokens, cached: cachedBy(usage) };
  const last = own.at(-1);
  const cached = exactSum([
    countIn(last, 'cache_read_input_tokens'),
    countIn(last, 'cache_creation_input_tokens'),
  ]);
  return { read: countIn(own[0], 'cache_read_input_tokens'), cached };
}

/** A request's own counters leave an advisor's passes out. */
export function advisorPassesIn(passes: Answer['passes'], model: string | null): RequestUsage[] {
  const extra = passes?.filter(({ type }) => type === 'advisor_message') ?? [];
  return extra.map((pass) => {
    const usage = unreportedUsage();
    mergeMessage(usage, {
      id: '',
      model: pass.model ?? model,
      stop_reason: 'end_turn',
      usage: pass,
    });
    return usage;
  });
}

/**
 * Without stream events, an answer has only the output count that it started with. Its turn's total
 * gives the true count of one such answer, and shows those of several to be unknown.
 */
export function settleOutput(answers: Answer[], turnTotal: Count): void {
  const counted = exactSum(answers.map(({ usage }) => usage?.output_tokens ?? null));
  const missing = difference(turnTotal, counted);
  if (missing === null || missing < 0) return;
  const unfinished = answers.filter(({ usage }) => usage?.stop_reason === null);
  const isKnown = missing === 0 || unfinished.length === 1;
  for (const answer of unfinished) {
    if (!answer.usage) continue;
    answer.usage.output_tokens = isKnown ? plus(answer.usage.output_tokens, missing) : null;
    answer.gaps = { ...answer.gaps, unfinished_outputs: 0 };
  }
}

export function addToAnswer(
  answer: Answer,
  message: ApiMessage,
  to: 'usage' | 'logged' = 'usage',
): void {
  mergeMessage((answer[to] ??= unreportedUsage()), message);
  if (message.usage?.iterations?.length) answer.passes = message.usage.iterations;
  if (COUNTERS.some((counter) => message.usage?.[counter] === INVALID))
    answer.gaps = { ...answer.gaps, invalid_counters: 1 };
  const reason = message.diagnostics?.cache_miss_reason;
  if (reason)
    answer.miss_reason = {
      type: reason.type,
      missed_tokens: reason.cache_missed_input_tokens ?? null,
    };
}

/**
 * The log writes 0 for a counter that never came, so the stream decides what was reported. Of a
 * message that only the log has, a 0 is believed for the counters that every streamed one had.
 */
export function usageOf({ usage, logged }: Answer, alwaysReported: Counter[]): RequestUsage {
  if (!logged) return usage ?? unreportedUsage();
  if (!usage) {
    const isKnown = (counter: Counter): boolean =>
      logged[counter] !== 0 || alwaysReported.includes(counter);
    return { ...logged, ...byCounter((counter) => (isKnown(counter) ? logged[counter] : null)) };
  }
  // A subagent's raw messages have only the output count that the stream started with.
  const output =
    usage.output_tokens === null ? null : Math.max(usage.output_tokens, logged.output_tokens ?? 0);
  return { ...usage, output_tokens: output, stop_reason: usage.stop_reason ?? logged.stop_reason };
}
