import { LIMITS } from '#shared/limits.ts';
import { Stop } from '#shared/reasons.ts';
import type { Scrubber } from '#shared/scrub.ts';
import { formatCount } from '#shared/text.ts';
import type { AgentMessage } from '#shared/wire/agent-message.ts';

/** Collects the chunks of an answer, which can only be scrubbed as a whole. */
export class Answer {
  #text = '';

  /** Takes a chunk's text, and gives what is left to pass on. Replayed history is dropped. */
  take(message: AgentMessage, isInTurn: boolean): AgentMessage | null {
    if (!('params' in message) || message.method !== 'session/update') return message;
    const { update } = message.params;
    if (update.sessionUpdate !== 'agent_message_chunk') return message;
    if (isInTurn && !update._meta?.claudeCode?.parentToolUseId) this.#text += update.content.text;
    if (this.#text.length > LIMITS.answerCharacters) {
      const limit = formatCount(LIMITS.answerCharacters);
      throw new Stop('output_too_large', `The answer was over ${limit} characters`);
    }
    if (!isInTurn || !update._meta?.usage) return null;
    return { ...message, params: { update: { ...update, content: { type: 'text', text: '' } } } };
  }

  /** What was collected, as one chunk. */
  release(scrubber: Scrubber): AgentMessage | null {
    const text = scrubber.head(this.#text, LIMITS.answerCharacters);
    this.#text = '';
    if (!text) return null;
    const update = {
      sessionUpdate: 'agent_message_chunk',
      content: { type: 'text', text },
    } as const;
    return { method: 'session/update', params: { update } };
  }
}
