// What each case says to the adapter.
import { randomUUID } from 'node:crypto';
import { CASES, type CaseId } from '#shared/run/cases.ts';
import type { Plan } from '#shared/run/options.ts';
import { sessionMeta } from '#shared/run/session-options.ts';
import { taggedSystemPrompt, warmupPrompts, type Thread } from '#shared/run/thread.ts';
import type { Session } from '#shared/usage/session.ts';
import { turnFault } from '#shared/usage/turn-fault.ts';
import type { Script } from '../acp/conversation.ts';
import type { Entry } from '../claude/transcripts.ts';
import { digest } from '../digest.ts';
import type { Stage } from '../stage/stage.ts';

type Opening = Omit<Script, 'cwd' | 'meta'>;

export class Scripts {
  readonly #stage: Stage;
  readonly #thread: Thread;
  readonly #plan: Plan;
  readonly #tag: string;
  /** The warmed-up session, as it stood just before the comparison prompt. */
  #native: { sessionId?: string; entries: Entry[] } = { entries: [] };

  constructor(stage: Stage, thread: Thread, plan: Plan, tag: string) {
    this.#stage = stage;
    this.#thread = thread;
    this.#plan = plan;
    this.#tag = tag;
  }

  async prepare(id: CaseId, session: Session): Promise<Script> {
    const { cwd, overridden } = this.#stage;
    // With a tag of its own, the continuation reads nothing that the three cases wrote.
    const tag = id.includes('continuation') ? digest(this.#tag) : this.#tag;
    const meta = sessionMeta({
      model: this.#plan.model,
      policy: CASES[id].policy,
      systemPrompt: taggedSystemPrompt(this.#thread, tag),
      overridden,
    });
    return { cwd, meta, ...(await this.#opening(id, session)) };
  }

  async #opening(id: CaseId, session: Session): Promise<Opening> {
    const { history, prompt } = this.#thread;
    const { sessionId, entries } = this.#native;
    switch (id) {
      case 'continuation_warmup':
        return {
          method: 'session/new',
          prompts: warmupPrompts(this.#thread),
          afterTurn: (nativeId) => this.#capture(nativeId, session),
        };
      case 'native_continuation':
        return { method: 'session/resume', sessionId, prompts: [this.#comparisonPrompt(1)] };
      case 'reconstructed_continuation': {
        const kept = entries.filter((entry) => this.#plan.rebuild_context || 'role' in entry);
        return this.#reconstruct(kept, this.#comparisonPrompt(2));
      }
      default:
        return this.#reconstruct(history, prompt);
    }
  }

  async #reconstruct(entries: Entry[], prompt: string): Promise<Opening> {
    const sessionId = randomUUID();
    await this.#stage.transcripts?.write(sessionId, entries, this.#plan.model);
    return { method: 'session/load', sessionId, prompts: [prompt] };
  }

  async #capture(sessionId: string, { turns }: Session): Promise<void> {
    if (turns.some(turnFault)) return;
    const entries = (await this.#stage.transcripts?.read(sessionId, turns.length)) ?? [];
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
