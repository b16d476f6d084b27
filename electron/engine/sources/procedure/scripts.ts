// What each case says to the adapter.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Stop } from '#shared/messages/fault.ts';
import { CASES, CONTINUATION_CASES, type CaseId } from '#shared/procedure/cases.ts';
import type { Procedure } from '#shared/procedure/options.ts';
import type { Turn } from '#shared/requests/connection.ts';
import { turnFault } from '#shared/requests/turn-fault.ts';
import { sessionMeta, type SessionShape } from '#shared/thread/session-options.ts';
import {
  contentBlocks,
  promptEndingIn,
  taggedSystemPrompt,
  textOf,
  warmupPrompts,
  type Content,
  type Thread,
} from '#shared/thread/thread.ts';
import { answersIn, messagesIn, type Entry } from '#shared/thread/transcript.ts';
import type { Script } from '../../client/play-script.ts';
import { digest } from '../../base/digest.ts';
import type { Backend } from '../../launch/backend.ts';
import type { SettledInput } from './input.ts';
import type { OfferedTools } from './tools.ts';

type Opening = Omit<Script, 'cwd' | 'meta'>;

/** The adapter replays a block in up to this many messages, and holds its text as often. */
const ECHOES = 4;

export class Scripts {
  readonly #backend: Backend;
  readonly #thread: Thread;
  readonly #procedure: Procedure;
  readonly #tag: string;
  readonly #tools: OfferedTools | undefined;
  /** The warmed-up session, as it stood just before the comparison prompt. */
  #native: { sessionId?: string; entries: Entry[] } = { entries: [] };
  /** The conversation with its latest answer. */
  #grown: Entry[] = [];
  #queries = 0;

  constructor(backend: Backend, { thread, options, tag }: SettledInput, tools?: OfferedTools) {
    this.#backend = backend;
    this.#thread = { ...thread, history: tools?.renameCalls(thread.history) ?? thread.history };
    this.#procedure = options;
    this.#tag = tag;
    this.#tools = tools;
  }

  get shape(): SessionShape {
    const release =
      this.#backend.mode === 'replay' ? null : this.#backend.prerequisites.runtime.adapter;
    return { model: this.#procedure.model, options: this.#thread.options, release };
  }

  /** `env` is what the console itself needs of the runtime. */
  async prepare(id: CaseId, env?: Record<string, string>): Promise<Script> {
    const { cwd, overridden } = this.#backend;
    // With a tag of its own, the continuation reads nothing that the other cases wrote.
    const tag = CONTINUATION_CASES.includes(id) ? digest(this.#tag) : this.#tag;
    const tools = this.#tools?.forSession();
    const meta = sessionMeta({
      ...this.shape,
      policy: CASES[id].policy,
      systemPrompt: taggedSystemPrompt(this.#thread, tag),
      overridden,
      env,
      tools: tools?.session,
    });
    return { cwd, meta, beforePrompts: tools?.untilListed, ...(await this.#opening(id)) };
  }

  async #opening(id: CaseId): Promise<Opening> {
    const { history, prompt } = this.#thread;
    const { sessionId, entries } = this.#native;
    switch (id) {
      case 'initial':
      case 'off':
        return this.#opened(history, prompt);
      case 'reconstructed':
        return this.#growing(history, await this.#opened(history, prompt));
      case 'continuation_warmup':
        return this.#warmup();
      case 'native_continuation':
        return { method: 'session/resume', sessionId, prompts: [this.#comparisonPrompt(1)] };
      case 'reconstructed_continuation':
        return this.#reconstruct(entries, this.#comparisonPrompt(2));
      case 'grown': {
        this.#queries += 1;
        const again = promptEndingIn(this.#thread, `(Asked again, time ${this.#queries}.)`);
        return this.#growing(this.#grown, await this.#reconstruct(this.#grown, again));
      }
    }
  }

  async #opened(history: Entry[], prompt: Content): Promise<Opening> {
    if (history.length > 0) return this.#reconstruct(history, prompt);
    return { method: 'session/new', prompts: [prompt] };
  }

  async #reconstruct(entries: Entry[], prompt: Content): Promise<Opening> {
    const sessionId = randomUUID();
    const { model, rebuild_context } = this.#procedure;
    // A replay has no runtime to read it.
    if (this.#backend.mode !== 'replay')
      await this.#backend.transcripts.write(
        sessionId,
        rebuild_context ? entries : messagesIn(entries),
        model,
      );
    const whole = [...messagesIn(entries), ...this.#thread.history];
    const echoes = {
      messages: ECHOES * whole.flatMap(({ content }) => contentBlocks(content)).length,
      bytes: ECHOES * Buffer.byteLength(JSON.stringify([whole, prompt])),
    };
    return { method: 'session/load', sessionId, prompts: [prompt], echoes };
  }

  /** Null in a replay, and after a turn that failed. */
  async #transcript(sessionId: string, before: Entry[], turns: Turn[]): Promise<Entry[] | null> {
    if (this.#backend.mode === 'replay' || turns.some(turnFault)) return null;
    return this.#backend.transcripts.read(sessionId, answersIn(before) + turns.length);
  }

  #growing(before: Entry[], opening: Opening): Opening {
    if (this.#queries === this.#procedure.grow) return opening;
    const afterTurn: Opening['afterTurn'] = async (sessionId, turns) => {
      this.#grown = (await this.#transcript(sessionId, before, turns)) ?? [];
    };
    return { ...opening, afterTurn };
  }

  #warmup(): Opening {
    const prompts = warmupPrompts(this.#thread);
    const afterTurn: Opening['afterTurn'] = async (sessionId, turns) => {
      const entries = await this.#transcript(sessionId, [], turns);
      this.#native = { sessionId, entries: entries ?? [] };
      // This shows a transcript that was misread before anything is spent on its rebuild.
      const asked = messagesIn(entries ?? []).filter(
        ({ role, isMeta }) => role === 'user' && !isMeta,
      );
      const isSame = isDeepStrictEqual(
        asked.map(({ content }) => textOf(content)),
        prompts.slice(0, turns.length),
      );
      if (entries && !isSame) throw new Stop('arms_differ');
    };
    return { method: 'session/new', prompts, afterTurn };
  }

  /** Each arm ends in its own nonce, so that neither reads what the other wrote. */
  #comparisonPrompt(arm: 1 | 2): Content {
    // Digits, because equally many of them are equally many tokens.
    const nonce = String(parseInt(digest(this.#tag), 16))
      .padStart(5, '0')
      .slice(-5);
    return promptEndingIn(this.#thread, `(Ignore this number: ${arm}${nonce})`);
  }
}
