// POST /v1/messages, without the HTTP.
import type { IncomingHttpHeaders } from 'node:http';
import { estimateTokens } from '#shared/cache/rules.ts';
import { InputError } from '#shared/base/input.ts';
import { alwaysThinks } from '#shared/base/models.ts';
import type { ScriptedReply } from '#shared/run/replies.ts';
import type { Purpose } from '#shared/trace/events.ts';
import { digest, randomId } from '../base/digest.ts';
import { PromptCache, markProblem, type Served } from './cache.ts';
import type { MessagesRequest, PromptBlock } from './prompt.ts';
import { seeRequest, type SeenRequest } from './seen-request.ts';

export interface StreamEvent {
  type: string;
  [field: string]: unknown;
}

export interface Asked {
  blocks: PromptBlock[];
  /** The text of the last user block. */
  question: string;
  purpose: Purpose;
  mayThink: boolean;
  /** The names of those that the request offers. */
  tools: string[];
}

/** Stands in for the model. */
export type Responder = (asked: Asked) => ScriptedReply;

type Content =
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: object };

interface Message {
  id: string;
  model: string;
  content: Content[];
  stop_reason: string;
  usage: Served['usage'] & { output_tokens: number };
}

export interface Exchange extends SeenRequest {
  message: Message;
}

const MESSAGE = { type: 'message', role: 'assistant', stop_sequence: null };

function contentOf({ thinking, text, tool, input, calls = [] }: ScriptedReply): Content[] {
  const parts: (Content | undefined | '')[] = [
    thinking && { type: 'thinking', thinking, signature: btoa(digest(thinking)) },
    text && { type: 'text', text },
    ...(tool ? [{ tool, input }] : calls).map((call): Content => ({
      type: 'tool_use',
      id: `toolu_${randomId()}`,
      name: call.tool,
      input: call.input ?? {},
    })),
  ];
  return parts.flatMap((part) => part || []);
}

function streamOf(part: Content): [start: object, ...deltas: object[]] {
  switch (part.type) {
    case 'thinking':
      return [
        { ...part, thinking: '', signature: '' },
        { type: 'thinking_delta', thinking: part.thinking },
        { type: 'signature_delta', signature: part.signature },
      ];
    case 'text':
      return [
        { ...part, text: '' },
        { type: 'text_delta', text: part.text },
      ];
    case 'tool_use':
      return [
        { ...part, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(part.input) },
      ];
  }
}

export function eventsOf({ content, stop_reason, usage, ...message }: Message): StreamEvent[] {
  const start = { ...MESSAGE, ...message, content: [], stop_reason: null };
  return [
    { type: 'message_start', message: { ...start, usage: { ...usage, output_tokens: 1 } } },
    ...content.flatMap((part, index) => {
      const [content_block, ...deltas] = streamOf(part);
      return [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ];
    }),
    {
      type: 'message_delta',
      delta: { stop_reason, stop_sequence: null },
      usage: { output_tokens: usage.output_tokens },
    },
    { type: 'message_stop' },
  ];
}

export function toServerSentEvents(events: StreamEvent[]): string {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
}

export class MessagesApi {
  readonly #cache = new PromptCache();
  readonly #respond: Responder;

  constructor(respond: Responder) {
    this.#respond = respond;
  }

  /** Throws an InputError for a request that the service would reject. */
  answer(request: MessagesRequest, headers: IncomingHttpHeaders = {}): Exchange {
    const seen = seeRequest(this.#cache, request, Date.now(), headers);
    const { blocks, purpose, usage } = seen;
    const problem = markProblem(blocks);
    if (problem) throw new InputError(problem);
    const question = blocks.findLast(({ role }) => role === 'user')?.text ?? '';
    const mayThink = request.thinking
      ? request.thinking.type !== 'disabled'
      : alwaysThinks(request.model);
    const tools = request.tools.map(({ name }) => String(name));
    const content = contentOf(this.#respond({ blocks, question, purpose, mayThink, tools }));
    const said = content.map((part) =>
      part.type === 'text'
        ? part.text
        : part.type === 'thinking'
          ? part.thinking
          : JSON.stringify(part.input),
    );
    const message = {
      ...MESSAGE,
      id: `msg_${randomId()}${randomId()}`,
      model: request.model,
      content,
      stop_reason: content.at(-1)?.type === 'tool_use' ? 'tool_use' : 'end_turn',
      usage: { ...usage, output_tokens: estimateTokens(said.join('').length) + 1 },
    };
    return { ...seen, message };
  }
}
