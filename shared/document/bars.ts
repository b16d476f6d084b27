// A prompt's tokens as a stacked bar.
import { promptTotal, type Count, type Tokens } from '../trace/tokens.ts';

/** In the order of a prompt. What was lost stands where the reading stopped. */
export const SEGMENT_KINDS = ['read', 'lost', 'written', 'uncached', 'unreported'] as const;
type SegmentKind = (typeof SEGMENT_KINDS)[number];

export interface Segment {
  kind: SegmentKind;
  /** A percentage of one scale that all bars share. */
  width: number;
}

export interface Stack {
  tokens: Tokens;
  lost: Count;
  /** For sums, whose figures hide a part that was unreported. */
  hasGap?: boolean;
}

/** A fixed width: an unreported counter has no size, and must not look like 0. */
const UNREPORTED_WIDTH = 18;

function isPartlyUnreported({ tokens, hasGap }: Stack): boolean {
  return hasGap ?? promptTotal(tokens) === null;
}

/** Lost tokens were written again or, beyond what was written, sent uncached. */
function partsOf({ tokens, lost }: Stack): [SegmentKind, number][] {
  const written = tokens.cache_creation_input_tokens ?? 0;
  const uncached = tokens.input_tokens ?? 0;
  const marked = Math.min(lost ?? 0, written + uncached);
  return [
    ['read', tokens.cache_read_input_tokens ?? 0],
    ['lost', marked],
    ['written', Math.max(0, written - marked)],
    ['uncached', Math.min(uncached, written + uncached - marked)],
  ];
}

function reportedSize({ tokens }: Stack): number {
  const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens } = tokens;
  return (input_tokens ?? 0) + (cache_creation_input_tokens ?? 0) + (cache_read_input_tokens ?? 0);
}

/** Finds the scale on which all of these fit, and returns the function that draws one on it. */
export function barScale(stacks: Stack[]): (stack: Stack) => Segment[] {
  const longest = stacks.reduce((most, stack) => Math.max(most, reportedSize(stack)), 1);
  const room = stacks.some(isPartlyUnreported) ? 100 - UNREPORTED_WIDTH : 100;
  return (stack) => {
    const segments = partsOf(stack)
      .filter(([, count]) => count > 0)
      .map(([kind, count]): Segment => ({ kind, width: (count * room) / longest }));
    if (isPartlyUnreported(stack)) segments.push({ kind: 'unreported', width: UNREPORTED_WIDTH });
    return segments;
  };
}

const TEXT_WIDTH = 20;
const CHARACTERS = { read: '█', lost: '×', written: '▒', uncached: '░', unreported: '?' };
export const TEXT_LEGEND =
  'Prompt tokens on one scale: █ read, × lost, ▒ written, ░ uncached, ? unreported.';

export function textBar(segments: Segment[]): string {
  let bar = '';
  let end = 0;
  for (const { kind, width } of segments) {
    end += (width * TEXT_WIDTH) / 100;
    bar = bar.padEnd(Math.round(end), CHARACTERS[kind]);
  }
  return bar;
}
