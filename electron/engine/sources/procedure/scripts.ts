// What each case says to the adapter.
import { randomUUID } from 'node:crypto';
import { CASES, CORE_CASES, type CaseId } from '#shared/procedure/cases.ts';
import { sessionMeta } from '#shared/procedure/session-options.ts';
import { taggedSystemPrompt, warmupPrompts, type Thread } from '#shared/procedure/thread.ts';
import type { Procedure } from '#shared/run/options.ts';
import type { Turn } from '#shared/trace/session.ts';
import { turnFault } from '#shared/trace/turn-fault.ts';
import type { Script } from '../../client/conversation.ts';
import { digest } from '../../digest.ts';
import type { Backend } from '../../runtime/backend.ts';
import type { Entry } from '../../runtime/transcripts.ts';
import type { SettledInput } from './input.ts';

type Opening = Omit<Script, 'cwd' | 'meta'>;

export class Scripts {
  readonly #backend: Backend;
  readonly #thread: Thread;
  readonly #procedure: Procedure;
  readonly #tag: string;
  /** The warmed-up session, as it stood just before the comparison prompt. */
  #native: { sessionId?: string; entries: Entry[] } = { entries: [] };

  constructor(backend: Backend, { thread, options, tag }: SettledInput) {
    this.#backend = backend;
    this.#thread = thread;
    this.#procedure = options;
    this.#tag = tag;
  }

  async prepare(id: CaseId): Promise<Script> {
    const { cwd, overridden } = this.#backend;
    // With a tag of its own, the continuation reads nothing that the three cases wrote.
    const tag = CORE_CASES.includes(id) ? this.#tag : digest(this.#tag);
    const meta = sessionMeta({
      model: this.#procedure.model,
      policy: CASES[id].policy,
      systemPrompt: taggedSystemPrompt(this.#thread, tag),
      overridden,
    });
    return { cwd, meta, ...(await this.#opening(id)) };
  }

  async #opening(id: CaseId): Promise<Opening> {
    const { history, prompt } = this.#thread;
    const { sessionId, entries } = this.#native;
    switch (id) {
      case 'continuation_warmup':
        return {
          method: 'session/new',
          prompts: warmupPrompts(this.#thread),
          afterTurn: (nativeId, turns) => this.#capture(nativeId, turns),
        };
      case 'native_continuation':
        return { method: 'session/resume', sessionId, prompts: [this.#comparisonPrompt(1)] };
      case 'reconstructed_continuation': {
        const kept = entries.filter((entry) => this.#procedure.rebuild_context || 'role' in entry);
        return this.#reconstruct(kept, this.#comparisonPrompt(2));
      }
      default:
        return this.#reconstruct(history, prompt);
    }
  }

  async #reconstruct(entries: Entry[], prompt: string): Promise<Opening> {
    const sessionId = randomUUID();
    // A replay has no runtime to read it.
    if (this.#backend.mode !== 'replay')
      await this.#backend.transcripts.write(sessionId, entries, this.#procedure.model);
    return { method: 'session/load', sessionId, prompts: [prompt] };
  }

  async #capture(sessionId: string, turns: Turn[]): Promise<void> {
    if (turns.some(turnFault)) return;
    const entries =
      this.#backend.mode === 'replay'
        ? []
        : await this.#backend.transcripts.read(sessionId, turns.length);
    this.#native = { sessionId, entries };
  }

  /** Each arm ends in its own nonce, so that neither reads what the other wrote. */
  #comparisonPrompt(arm: 1 | 2): string {
    // Digits, because equally many of them are equally many tokens.
    const nonce = String(parseInt(digest(this.#tag), 16))
      .padStart(5, '0')
      .slice(-5);
    return `${this.#thread.prompt}\n\n(Ignore this number: ${arm}${nonce})`;
  }
}
