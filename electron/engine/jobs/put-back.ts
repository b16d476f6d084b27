// What the user types into the gaps of a stored spec is secret, whatever it looks like.
import { MARKER, type Scrubber } from '#shared/base/scrub.ts';
import type { Gap } from '#shared/trials/spec.ts';

/** Scrubbing a shorter value, such as the 1 of DEBUG=1, would spoil every text that has it. */
const SHORTEST_SCRUBBED = 6;

/** The parts of `typed` that stand between the words of `left`. */
function partsAddedTo(left: string, typed: string): string[] {
  let parts = [typed];
  for (const words of left.split(MARKER).filter(Boolean)) {
    const rest = parts.at(-1) ?? '';
    const at = rest.indexOf(words);
    if (at >= 0) parts = [...parts.slice(0, -1), rest.slice(0, at), rest.slice(at + words.length)];
  }
  return parts;
}

/** From here on, those parts are kept out of all that is stored. */
export function learnPutBack(scrubber: Scrubber, gaps: Gap[], filled: Gap[]): void {
  for (const { label, text: left } of gaps) {
    const typed = filled.find((gap) => gap.label === label)?.text ?? '';
    for (const part of partsAddedTo(left, typed))
      if (part.length >= SHORTEST_SCRUBBED) scrubber.learn(part, '[token]');
  }
}
