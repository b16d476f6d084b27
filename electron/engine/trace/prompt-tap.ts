// Turns requests, from the simulator or the runtime's log, into trace events. A prompt becomes
// digests and sizes; its text stays in memory, unless a miss has to be explained by it.
import { z } from 'zod';
import { blocksShownFor, divergenceOf } from '#shared/cache/divergence.ts';
import type { JudgedRequest } from '#shared/cache/judge.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { isMainConversation } from '#shared/requests/request.ts';
import { truncate } from '#shared/base/text.ts';
import type { OtherRequest, RequestEvent } from '#shared/trace/events.ts';
import { PromptEncoder, labelOf, sectionsOf, type Block } from '#shared/trace/prompt.ts';
import type { Exchange } from '../simulator/messages.ts';
import { toBlock, type PromptBlock } from '../simulator/prompt.ts';
import type { SeenRequest } from '../simulator/seen-request.ts';
import type { SimulatorListener } from '../simulator/server.ts';
import { duplicateTokensIn } from './duplicates.ts';
import { Questions } from './quotations.ts';
import { Redactor } from './redactor.ts';
import type { TraceSink } from './tap.ts';

/** A carriage return would be dropped by scrubbing, and can be the whole of a difference. */
const CARRIAGE_RETURN = '␍';

const contentSchema = z.object({ content: z.array(z.looseObject({})) }).catch({ content: [] });

function textOf(blocks: PromptBlock[]): string {
  return blocks.map(({ text }) => text).join('\n');
}

/** Claude Code's own context, and its record of a command such as /clear, are not. */
function isAsked({ role, text }: PromptBlock): boolean {
  return (
    role === 'user' && labelOf(role, text) !== 'context' && !/^<(?:local-)?command-/.test(text)
  );
}

export class PromptTap implements SimulatorListener {
  /** Claude Code's, as its latest request gave it. */
  runtimeVersion: string | null = null;
  readonly #redactor: Redactor;
  readonly #sink: TraceSink;
  readonly #encoder = new PromptEncoder();
  /** By the block's own digest, and by its number in the trace. */
  readonly #numbers = new Map<string, number>();
  readonly #texts: string[] = [];
  /** As prompts have them, which is not always as they passed over ACP. */
  readonly #questions = new Questions();
  /** Of the system prompts and the context that conversations began with. */
  readonly #openingLines = new Set<string>();

  constructor(redactor: Redactor, sink: TraceSink) {
    this.#redactor = redactor;
    this.#sink = sink;
  }

  onServed({ message, ...seen }: Exchange): void {
    const request = this.#eventFor(seen);
    const text = message.content.findLast((part) => part.type === 'text')?.text;
    const question = seen.blocks.findLast(({ role }) => role === 'user')?.text ?? '';
    if (text && isMainConversation(seen))
      this.#redactor.answers.note(question, text, this.#redactor.fingerprint(text));
    this.#sink.append({
      ...request,
      message: this.#redactor.fromModel(message) ?? undefined,
      replies: this.#repliesIn(message),
    });
  }

  onRejected(): void {
    this.#sink.append({ type: 'request', session: null, purpose: 'other' });
  }

  onUnserved({ kind, target }: OtherRequest): void {
    this.#sink.append({
      type: 'unserved',
      request: { kind, target: truncate(this.#redactor.scrubber.scrub(target), 200) },
    });
  }

  onLoggedRequest(connection: number, seen: SeenRequest, at: number, file: string): void {
    const log_file = this.#redactor.fingerprint(file);
    this.#sink.append({ ...this.#eventFor(seen), connection, log_file }, at);
  }

  onIndexed(file: string, messageId: string): void {
    const message = this.#redactor.alias('message', messageId);
    this.#sink.append({ type: 'indexed', log_file: this.#redactor.fingerprint(file), message });
  }

  onRequestWithoutBody(connection: number, facts?: Pick<RequestEvent, 'is_body_lost'>): void {
    this.#sink.append({ type: 'request', session: null, purpose: 'other', connection, ...facts });
  }

  onLoggedResponse(connection: number, raw: unknown): void {
    const message = this.#redactor.fromModel(raw);
    if (message)
      this.#sink.append({ type: 'response', connection, message, replies: this.#repliesIn(raw) });
  }

  /** Stores the text of the blocks at each miss's first difference. `blocks` are the ledger's. */
  keepDifferences(judged: JudgedRequest[], blocks: Block[]): void {
    for (const { request, previous, outcome } of judged) {
      const divergence = outcome === 'miss' ? divergenceOf(request, previous) : null;
      for (const block of divergence ? blocksShownFor(divergence) : []) {
        if (block.text !== undefined) continue;
        const number = blocks.indexOf(block);
        const text = (this.#texts[number] ?? '').replaceAll('\r', CARRIAGE_RETURN);
        this.#sink.append({
          type: 'block_text',
          block: number,
          text: this.#redactor.scrubber.head(text, LIMITS.blockCharacters),
        });
      }
    }
  }

  #eventFor({ session, model, version, purpose, blocks, outcome }: SeenRequest): RequestEvent {
    this.runtimeVersion = version ?? this.runtimeVersion;
    const redactor = this.#redactor;
    const quotes = purpose === 'prompt' ? this.#quotationIn(blocks) : undefined;
    const numbers = sectionsOf(blocks).map((section) =>
      section.map((block) => this.#numberOf(block)),
    );
    return {
      type: 'request',
      session: session && redactor.alias('session', session),
      purpose,
      model: redactor.word(model),
      prompt: { ...outcome, chains: this.#encoder.encode(numbers) },
      quotes,
      duplicate_tokens: duplicateTokensIn(blocks),
    };
  }

  /** Notes the prompt's question, and gives what a new conversation quotes of an earlier one. */
  #quotationIn(blocks: PromptBlock[]): string | undefined {
    const lastAnswer = blocks.findLastIndex(({ role }) => role === 'assistant');
    const asked = blocks.slice(lastAnswer + 1).filter(isAsked);
    const question = textOf(asked);
    let quotes: string | undefined;
    if (lastAnswer < 0) {
      // A history can also be pasted into the system prompt, or given as context.
      const around = this.#newLinesIn(blocks.filter((one) => one.kind === 'text' && !isAsked(one)));
      quotes =
        this.#redactor.answers.find(`${around}\n${question}`) ??
        this.#questions.find(question) ??
        this.#questions.find(around);
    }
    this.#questions.note(question, this.#redactor.fingerprint(asked.at(-1)?.text ?? ''));
    return quotes;
  }

  #newLinesIn(blocks: PromptBlock[]): string {
    const lines = textOf(blocks)
      .split('\n')
      .filter((line) => !this.#openingLines.has(line));
    for (const line of lines) this.#openingLines.add(line);
    return lines.join('\n');
  }

  #numberOf({ role, kind, text, tokens, digest, server }: PromptBlock): number {
    const known = this.#numbers.get(digest);
    if (known !== undefined) return known;
    const redactor = this.#redactor;
    const block: Block = {
      role: redactor.word(role),
      kind: redactor.word(kind),
      characters: text.length,
      tokens,
      digest: redactor.speaker === 'third_party' ? redactor.fingerprint(digest) : digest,
      fingerprint: redactor.fingerprint(text),
      label: labelOf(role, text),
      server: server && redactor.scrubber.scrub(server),
    };
    this.#sink.append({ type: 'block', block });
    this.#numbers.set(digest, this.#texts.length);
    return this.#texts.push(text) - 1;
  }

  #repliesIn(message: unknown): string[] {
    const parts = contentSchema.parse(message).content.map((part) => toBlock('assistant', part));
    return parts.flatMap(({ kind, text }) =>
      kind.endsWith('thinking') ? [] : this.#redactor.fingerprint(text),
    );
  }
}
