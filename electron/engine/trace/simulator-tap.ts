// Turns what the simulator saw into trace events.
import { PromptEncoder, type Block } from '#shared/cache/prompt.ts';
import { LIMITS } from '#shared/limits.ts';
import { truncate } from '#shared/text.ts';
import type { PromptBlock } from '../simulator/prompt.ts';
import type { SimulatorListener } from '../simulator/server.ts';
import { Redactor } from './redactor.ts';
import type { TraceSink } from './tap.ts';

const SECTIONS = ['settings', 'tool', 'instructions'];
/** A carriage return would be dropped by scrubbing, and can be the whole of a difference. */
const CARRIAGE_RETURN = '␍';

export function tapSimulator(redactor: Redactor, sink: TraceSink): SimulatorListener {
  const encoder = new PromptEncoder();
  const numbers = new Map<string, number>();

  function numberOf({ role, kind, text, tokens, digest }: PromptBlock): number {
    const known = numbers.get(digest);
    if (known !== undefined) return known;
    const block: Block = {
      role: redactor.word(role),
      kind: redactor.word(kind),
      characters: text.length,
      tokens,
      digest: redactor.speaker === 'third_party' ? redactor.fingerprint(digest) : digest,
      fingerprint: redactor.fingerprint(text),
      text: redactor.scrubber.head(text.replaceAll('\r', CARRIAGE_RETURN), LIMITS.blockCharacters),
    };
    sink.append({ type: 'block', block });
    numbers.set(digest, numbers.size);
    return numbers.size - 1;
  }

  return {
    onServed({ session, purpose, blocks, outcome, message: raw, reply, quotes }) {
      const message = redactor.fromModel(raw);
      if (!message) return;
      const bySection = Map.groupBy(blocks, ({ role }) =>
        SECTIONS.includes(role) ? role : 'messages',
      );
      const sections = [...bySection.values()].map((section) => section.map(numberOf));
      sink.append({
        type: 'served',
        session: session && redactor.alias('session', session),
        purpose,
        message,
        prompt: { ...outcome, chains: encoder.encode(sections) },
        quotes: quotes ? redactor.alias('message', quotes) : null,
        reply: reply ? redactor.fingerprint(reply) : null,
      });
    },
    onUnserved({ kind, target }) {
      sink.append({
        type: 'unserved',
        request: { kind, target: truncate(redactor.scrubber.scrub(target), 200) },
      });
    },
  };
}
