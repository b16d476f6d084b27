// A model's message, however often and wherever it shows.
import type { ApiMessage, WireUsage } from '../trace/kept-sdk.ts';
import { byCounter, exactSum, type Counter } from '../trace/tokens.ts';
import type { Answer, Passes } from './connection.ts';
import { countIn, mergeMessage, unreportedUsage, type RequestUsage } from './usage.ts';

function passesIn(usage: WireUsage | null | undefined): Passes | undefined {
  const own = usage?.iterations?.filter(({ type }) => type === 'message') ?? [];
  const [first, last] = [own[0], own.at(-1)];
  if (first === last) return undefined;
  const cached = exactSum([
    countIn(last, 'cache_read_input_tokens'),
    countIn(last, 'cache_creation_input_tokens'),
  ]);
  return { read: countIn(first, 'cache_read_input_tokens'), cached };
}

export function addToAnswer(
  answer: Answer,
  message: ApiMessage,
  to: 'usage' | 'logged' = 'usage',
): void {
  mergeMessage((answer[to] ??= unreportedUsage()), message);
  answer.passes = passesIn(message.usage) ?? answer.passes;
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
