// Turns what passes over one ACP connection into trace events, whoever the client is.
import { z } from 'zod';
import { Stop, type Fault } from '#shared/messages/fault.ts';
import { formatCount } from '#shared/base/figures.ts';
import { LIMITS } from '#shared/base/limits.ts';
import type { ConnectionEvent, Direction, EventOf, Fact, Utterance } from '#shared/trace/events.ts';
import { lenient, wireText } from '#shared/trace/keep.ts';
import type { AgentMessage, Chunk } from '#shared/trace/kept-agent.ts';
import type { ClientMessage } from '#shared/trace/kept-client.ts';
import { Redactor } from './redactor.ts';

const MOST_OMITTED_KINDS = 30;

export interface TraceSink {
  /** `at` is now, unless it is given. */
  append: (fact: Fact, at?: number) => void;
}

const blockTextSchema = z.object({
  text: wireText,
  resource: lenient(z.object({ text: wireText })),
});
const promptSchema = z.object({ params: z.object({ prompt: z.array(blockTextSchema) }) });

function questionIn(raw: unknown): string {
  const blocks = promptSchema.safeParse(raw).data?.params.prompt ?? [];
  return blocks.map(({ text, resource }) => text ?? resource?.text ?? '').join('\n');
}

type SessionKey = string | null;

export class Tap {
  readonly #number: number;
  readonly #redactor: Redactor;
  readonly #sink: TraceSink;
  readonly #omitted = new Map<string, Extract<ConnectionEvent, { type: 'omitted' }>>();
  /** Each unanswered prompt or load, by the request's id. */
  readonly #awaited = new Map<string | number, { session: SessionKey; isPrompt: boolean }>();
  /** Text comes in chunks, and can only be redacted as a whole. */
  readonly #answers = new Map<SessionKey, string>();
  readonly #histories = new Map<SessionKey, { role: Utterance['role']; text: string }[]>();
  readonly #questions = new Map<SessionKey, string>();
  #lastPrompted: SessionKey | undefined;

  constructor(
    number: number,
    redactor: Redactor,
    sink: TraceSink,
    opening: Omit<EventOf<'opened'>, 'type' | 'at' | 'connection'> = {},
  ) {
    this.#number = number;
    this.#redactor = redactor;
    this.#sink = sink;
    this.#add({ type: 'opened', ...opening });
  }

  sent(raw: unknown): ClientMessage | null {
    const message = this.#redactor.fromClient(raw);
    if (!message) {
      this.omit('sent', 'response');
      return null;
    }
    const { id, method, params } = message;
    const session = params?.sessionId ?? null;
    const isPrompt = method === 'session/prompt';
    const question = isPrompt ? questionIn(raw) : '';
    const { questions, answers } = this.#redactor;
    const quotes =
      isPrompt && !this.#questions.has(session)
        ? (answers.find(question) ?? questions.find(question))
        : undefined;
    if (isPrompt) {
      this.#releaseAnswer(session);
      this.#questions.set(session, capped(question));
      questions.note(question, params?.prompt?.findLast(({ text }) => text)?.text ?? '');
      this.#answers.set(session, '');
      this.#lastPrompted = session;
    }
    if (method === 'session/load') this.#histories.set(session, []);
    if (id !== undefined && (isPrompt || method === 'session/load'))
      this.#awaited.set(id, { session, isPrompt });
    this.#add({
      type: 'sent',
      message,
      ...(isPrompt && { local_date: new Date().toDateString(), quotes }),
    });
    return message;
  }

  /** Returns what was kept. */
  received(raw: unknown): AgentMessage | null {
    const message = this.#redactor.fromAgent(raw);
    if (!message) {
      this.omit('received', this.#redactor.kindOf(raw));
      return null;
    }
    if ('params' in message && message.method === 'session/update') {
      const { sessionId = null, update } = message.params;
      if (update.sessionUpdate !== 'usage_update') return this.#takeChunk(sessionId, update);
    }
    if ('id' in message && !('method' in message))
      this.#noteResponse(message.id, 'error' in message);
    this.#add({ type: 'received', message });
    return message;
  }

  omit(direction: Direction, what: string): void {
    const isRoom = this.#omitted.size < MOST_OMITTED_KINDS || this.#omitted.has(direction + what);
    const kind = isRoom ? what : 'other messages';
    const count = (this.#omitted.get(direction + kind)?.count ?? 0) + 1;
    this.#omitted.set(direction + kind, { type: 'omitted', direction, kind, count });
  }

  close(fault: Fault | null, stderr = ''): void {
    for (const session of this.#answers.keys()) {
      this.#releaseHistory(session);
      this.#releaseAnswer(session);
    }
    this.#add({
      type: 'closed',
      fault,
      stderr: this.#redactor.scrubber.tail(stderr, LIMITS.stderrCharacters),
    });
  }

  #takeChunk(named: SessionKey, chunk: Chunk): null {
    const { sessionUpdate, content, _meta } = chunk;
    const role = sessionUpdate === 'user_message_chunk' ? 'user' : 'assistant';
    const history = this.#histories.get(named);
    const session = this.#answers.has(named) ? named : this.#lastPrompted;
    if (history || session === undefined) {
      const last = history?.at(-1);
      if (last?.role === 'assistant' && role === 'assistant')
        last.text = capped(last.text + content.text);
      else history?.push({ role, text: capped(content.text) });
      history?.splice(0, history.length - LIMITS.historyMessages);
      this.omit('received', 'session/update replayed history');
      return null;
    }
    this.omit('received', `session/update ${sessionUpdate}`);
    if (role === 'user') return null;
    if (_meta?.usage) this.#addAnswer(session, '', { usage: _meta.usage });
    if (_meta?.claudeCode?.parentToolUseId) return null;
    const answer = `${this.#answers.get(session)}${content.text}`;
    this.#answers.set(session, capped(answer));
    if (this.#redactor.speaker !== 'third_party' && answer.length > LIMITS.answerCharacters) {
      throw new Stop(
        'output_too_large',
        `The answer was over ${formatCount(LIMITS.answerCharacters)} characters`,
      );
    }
    return null;
  }

  #noteResponse(id: string | number, isError: boolean): void {
    const awaited = this.#awaited.get(id);
    if (!awaited) return;
    this.#awaited.delete(id);
    const { session, isPrompt } = awaited;
    // A prompt can be sent, and fail, while the history is still being replayed.
    if (!isPrompt || !isError) this.#releaseHistory(session);
    if (isPrompt) this.#releaseAnswer(session);
  }

  #releaseHistory(session: SessionKey): void {
    const history = this.#histories.get(session)?.map(({ role, text }) => ({
      role,
      fingerprint: this.#redactor.fingerprint(text),
      characters: text.length,
    }));
    this.#histories.delete(session);
    if (history?.length) this.#add({ type: 'replayed', session, history });
  }

  /** Passes on what was held back. Of someone else's conversation, that is only a fingerprint. */
  #releaseAnswer(session: SessionKey): void {
    const answer = this.#answers.get(session);
    if (!answer) return;
    this.#answers.set(session, '');
    if (this.#redactor.speaker === 'third_party') {
      const fingerprint = this.#redactor.fingerprint(answer);
      this.#redactor.answers.note(this.#questions.get(session) ?? '', answer, fingerprint);
      this.#add({ type: 'answered', session, fingerprint });
    } else {
      this.#addAnswer(session, this.#redactor.scrubber.head(answer, LIMITS.answerCharacters));
    }
  }

  #addAnswer(sessionId: SessionKey, text: string, _meta?: Chunk['_meta']): void {
    const update: Chunk = {
      sessionUpdate: 'agent_message_chunk',
      content: { type: 'text', text },
      _meta,
    };
    this.#add({
      type: 'received',
      message: { method: 'session/update', params: { sessionId, update } },
    });
  }

  #add(event: ConnectionEvent): void {
    const events = [...this.#omitted.values(), event];
    this.#omitted.clear();
    for (const one of events) this.#sink.append({ ...one, connection: this.#number });
  }
}

/** The start of a text is enough to know it by. */
function capped(text: string): string {
  return text.slice(0, LIMITS.comparedCharacters);
}
