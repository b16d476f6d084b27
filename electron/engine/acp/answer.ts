import { LIMITS } from '#shared/limits.ts';
import { Stop } from '#shared/reasons.ts';
import type { Scrubber } from '#shared/scrub.ts';
import { formatCount } from '#shared/text.ts';
import type { AgentMessage } from '#shared/wire/agent-message.ts';

/** Collects the chunks of an answer, which can only be scrubbed as a whole. */
export class Answer {
  #text = '';

  /** Whether the message was a chunk. Replayed history and a subagent's words are dropped. */
  take(message: AgentMessage, isInTurn: boolean): boolean {
    if (!('params' in message) || message.method !== 'session/update') return false;
    const { update } = message.params;
    if (update.sessionUpdate !== 'agent_message_chunk') return false;
    if (isInTurn && !update._meta?.claudeCode?.parentToolUseId) this.#text += update.content.text;
    if (this.#text.length > LIMITS.answerCharacters) {
      const limit = formatCount(LIMITS.answerCharacters);
      throw new Stop('output_too_large', `The answer was over ${limit} characters`);
    }
    return true;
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
