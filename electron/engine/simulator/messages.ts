// POST /v1/messages, without the HTTP.
import { estimateTokens } from '#shared/cache/minimum.ts';
import type { CacheOutcome } from '#shared/cache/prompt.ts';
import { InputError } from '#shared/input.ts';
import { alwaysThinks } from '#shared/procedure/session-options.ts';
import type { ScriptedReply } from '#shared/run/replies.ts';
import type { Purpose } from '#shared/trace/events.ts';
import { digest, randomId } from '../digest.ts';
import { PromptCache, markProblem, type Served } from './cache.ts';
import { blocksOf, type MessagesRequest, type PromptBlock } from './prompt.ts';
import { purposeOf } from './purpose.ts';

export interface StreamEvent {
  type: string;
  [field: string]: unknown;
}

export interface Asked {
  /** The id that the answer will have. */
  id: string;
  blocks: PromptBlock[];
  /** The text of the last user block. */
  question: string;
  purpose: Purpose;
  mayThink: boolean;
}

/** Stands in for the model. `quotes` is the id of an earlier answer that the prompt holds as text. */
export type Responder = (asked: Asked) => ScriptedReply & { quotes?: string };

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

export interface Exchange extends Pick<Asked, 'blocks' | 'purpose'> {
  session: string | null;
  outcome: CacheOutcome;
  message: Message;
  reply?: string;
  quotes?: string;
}

const MESSAGE = { type: 'message', role: 'assistant', stop_sequence: null };

function contentOf({ thinking, text, tool, input = {} }: ScriptedReply): Content[] {
  const parts: (Content | undefined | '')[] = [
    thinking && { type: 'thinking', thinking, signature: btoa(digest(thinking)) },
    text && { type: 'text', text },
    tool && { type: 'tool_use', id: `toolu_${randomId()}`, name: tool, input },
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
  answer(request: MessagesRequest, isSubagent = false): Exchange {
    const blocks = blocksOf(request);
    const problem = markProblem(blocks);
    if (problem) throw new InputError(problem);

    const { outcome, usage } = this.#cache.serve(request, blocks, Date.now());
    const id = `msg_${randomId()}${randomId()}`;
    const purpose = purposeOf(request, blocks, isSubagent);
    const question = blocks.findLast(({ role }) => role === 'user')?.text ?? '';
    const mayThink = request.thinking
      ? request.thinking.type !== 'disabled'
      : alwaysThinks(request.model);
    const reply = this.#respond({ id, blocks, question, purpose, mayThink });
    const { thinking = '', text = '', input } = reply;
    const output_tokens =
      estimateTokens((thinking + text + (JSON.stringify(input) ?? '')).length) + 1;
    const message = {
      ...MESSAGE,
      id,
      model: request.model,
      content: contentOf(reply),
      stop_reason: reply.tool ? 'tool_use' : 'end_turn',
      usage: { ...usage, output_tokens },
    };
    const session =
      /session(?:_id":"|_)([\w-]+)/.exec(request.metadata?.user_id ?? '')?.[1] ?? null;
    return { session, purpose, blocks, outcome, message, reply: reply.text, quotes: reply.quotes };
  }
}
