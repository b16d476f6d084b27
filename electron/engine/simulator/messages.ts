// POST /v1/messages, without the HTTP.
import { tryJson } from '#shared/input.ts';
import { estimateTokens } from '#shared/run/cache-minimum.ts';
import { randomId } from '../digest.ts';
import { MOST_MARKS, PromptCache, type Served } from './cache.ts';
import { blocksOf, requestSchema, type Block } from './prompt.ts';

export interface StreamEvent {
  type: string;
  [field: string]: unknown;
}

/** Stands in for the model, given the text of the whole prompt and of its last user block. */
export type Answerer = (prompt: string, question: string) => string;

export interface Exchange {
  question: string;
  blocks: Served['blocks'];
  texts: string[];
  events: StreamEvent[];
}

function eventsOf(model: string, usage: Served['usage'], text: string): StreamEvent[] {
  const message = { id: `msg_${randomId()}`, type: 'message', role: 'assistant', model };
  const start = { ...message, content: [], stop_reason: null, stop_sequence: null };
  return [
    { type: 'message_start', message: { ...start, usage: { ...usage, output_tokens: 1 } } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: 'end_turn', stop_sequence: null },
      usage: { output_tokens: estimateTokens(text.length) + 1 },
    },
    { type: 'message_stop' },
  ];
}

export function toServerSentEvents(events: StreamEvent[]): string {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
}

export class MessagesApi {
  readonly #cache = new PromptCache();
  readonly #answer: Answerer;

  constructor(answer: Answerer) {
    this.#answer = answer;
  }

  /** Null for a request that the service would reject. */
  respond(body: string): Exchange | null {
    const request = tryJson(requestSchema, body);
    const blocks: Block[] = request ? blocksOf(request) : [];
    if (!request || blocks.filter(({ mark }) => mark).length > MOST_MARKS) return null;

    const served = this.#cache.serve(request.model, blocks, Date.now());
    const texts = blocks.map(({ text }) => text);
    const question = blocks.findLast(({ role }) => role === 'user')?.text ?? '';
    const answer = this.#answer(texts.join('\n'), question);
    const events = eventsOf(request.model, served.usage, answer);
    return { question, blocks: served.blocks, texts, events };
  }
}
