// Turns requests, from the simulator or the runtime's log, into trace events. A prompt becomes
// digests and sizes; its text stays in memory, unless a miss has to be explained by it.
import { z } from 'zod';
import { blocksShownFor, divergencesOf } from '#shared/cache/divergence.ts';
import type { JudgedRequest } from '#shared/cache/judge.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { isMainConversation } from '#shared/requests/request.ts';
import { truncate } from '#shared/base/text.ts';
import type { OtherRequest, RequestEvent, Sender } from '#shared/trace/events.ts';
import { PromptEncoder, labelOf, sectionsOf, type Block } from '#shared/trace/prompt.ts';
import type { Exchange } from '../simulator/messages.ts';
import { toBlock, type PromptBlock } from '../simulator/prompt.ts';
import type { SeenRequest } from '../simulator/seen-request.ts';
import type { SimulatorListener } from '../simulator/server.ts';
import { duplicateTokensIn } from './duplicates.ts';
import { Questions } from './quotations.ts';
import { Redactor } from './redactor.ts';
import type { TraceSink } from './tap.ts';
import { UnsharedText } from './unshared.ts';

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
  /** Claude Code's, as its requests gave them. */
  readonly runtimeVersions = new Set<string>();
  sdkVersion: string | undefined;
  readonly #redactor: Redactor;
  readonly #sink: TraceSink;
  readonly #encoder = new PromptEncoder();
  /** By the block's own digest, and by its number in the trace. */
  readonly #numbers = new Map<string, number>();
  readonly #texts: string[] = [];
  /** As prompts have them, which is not always as they passed over ACP. */
  readonly #questions = new Questions();
  readonly #unshared = new UnsharedText();
  /** Of the system prompts and the context that conversations began with. */
  readonly #openingLines = new Set<string>();

  constructor(redactor: Redactor, sink: TraceSink) {
    this.#redactor = redactor;
    this.#sink = sink;
  }

  onServed({ message, ...seen }: Exchange, sender: Sender = {}): void {
    const request = this.#eventFor(seen, sender.system_prompt);
    const text = message.content.findLast((part) => part.type === 'text')?.text;
    const question = seen.blocks.findLast(({ role }) => role === 'user')?.text ?? '';
    if (text && isMainConversation(seen))
      this.#redactor.answers.note(question, text, this.#redactor.fingerprint(text));
    this.#sink.append({
      ...request,
      ...this.#fingerprintsOf(sender),
      entry_point: sender.entry_point ?? request.entry_point,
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

  /**
   * Stores the text of the blocks in which each miss differs, and says whether any was new. A miss's
   * causes rest on that text. `blocks` are the ledger's.
   */
  keepDifferences(judged: JudgedRequest[], blocks: Block[]): boolean {
    const differing = judged
      .filter(({ outcome }) => outcome === 'miss')
      .flatMap(({ request, previous }) => divergencesOf(request, previous))
      .flatMap(blocksShownFor);
    const lacking = new Set(differing.filter(({ text }) => text === undefined));
    for (const block of lacking) {
      const number = blocks.indexOf(block);
      const text = (this.#texts[number] ?? '').replaceAll('\r', CARRIAGE_RETURN);
      this.#sink.append({
        type: 'block_text',
        block: number,
        text: this.#redactor.scrubber.head(text, LIMITS.blockCharacters),
      });
    }
    return lacking.size > 0;
  }

  #eventFor(seen: SeenRequest, givenPrompt = ''): RequestEvent {
    const { session, model, version, entryPoint, purpose, blocks, outcome } = seen;
    if (version) this.runtimeVersions.add(version);
    this.sdkVersion ??= seen.sdk;
    const redactor = this.#redactor;
    const quotes = purpose === 'prompt' ? this.#quotationIn(blocks) : undefined;
    const isOpening = purpose === 'prompt' && !blocks.some(({ role }) => role === 'assistant');
    const numbers = sectionsOf(blocks).map((section) =>
      section.map((block) => this.#numberOf(block)),
    );
    return {
      type: 'request',
      session: session && redactor.alias('session', session),
      purpose,
      model: redactor.word(model),
      entry_point: entryPoint && redactor.word(entryPoint),
      prompt: { ...outcome, chains: this.#encoder.encode(numbers) },
      quotes,
      duplicate_tokens: duplicateTokensIn(blocks),
      unshared: isOpening ? this.#unshared.in(seen, isAsked, givenPrompt.length) : undefined,
    };
  }

  #fingerprintsOf({ process, system_prompt, surroundings }: Sender): Sender {
    const print = (text: string | undefined): string | undefined =>
      text && this.#redactor.fingerprint(text);
    return {
      process: print(process),
      system_prompt: print(system_prompt),
      surroundings: surroundings && {
        git_status: print(surroundings.git_status),
        claude_md: print(surroundings.claude_md),
        new_day: print(surroundings.new_day),
      },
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
