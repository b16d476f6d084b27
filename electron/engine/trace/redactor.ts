// The one door through which another program's words enter. Identifiers go no further.
import { z } from 'zod';
import { LIMITS } from '#shared/base/limits.ts';
import { Scrubber, scrubPatterns } from '#shared/base/scrub.ts';
import { lenient, wireText, type Keep } from '#shared/trace/keep.ts';
import { keptAgentMessage, type AgentMessage } from '#shared/trace/kept-agent.ts';
import { keptClientMessage, type ClientMessage } from '#shared/trace/kept-client.ts';
import { keptApiMessage, type ApiMessage } from '#shared/trace/kept-sdk.ts';
import { digest, randomId } from '../base/digest.ts';
import { Answers, Questions } from './quotations.ts';

/** The protocol's own words. An organisation that is called "Max" must not erase the plan. */
const VOCABULARY =
  /^(?:[A-Za-z_/]{1,40}|Claude (?:Pro|Max|Ultra)|claude-[\w.[\]-]{1,60}|\d+\.\d+\.\d+)$/;

const SERVICE_MESSAGE_ID = /^msg_01[A-Za-z\d]{20,}$/;

const REAL_SESSION_ID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

type AliasKind = 'session' | 'message';

/** A gateway makes ids of its own, and can give the same one to every answer. */
export function isServiceId(messageId: string): boolean {
  return messageId.startsWith('msg_');
}

const identitySchema = z.object({
  authStatus: z.object({ account: z.object({ email: wireText, organization: wireText }) }),
});
const outlineSchema = z.object({
  method: wireText,
  params: lenient(
    z.object({
      update: lenient(z.object({ sessionUpdate: wireText })),
      message: lenient(
        z.object({
          type: wireText,
          subtype: wireText,
          event: lenient(z.object({ type: wireText })),
        }),
      ),
    }),
  ),
});

/**
 * Whose words they are. The console's own prompts have plain digests, by which a recording is
 * matched, and a recording already speaks in aliases. Anyone else's digests are salted, so that a
 * short prompt cannot be guessed from one.
 */
export type Speaker = 'console' | 'recording' | 'third_party';

/** One for each run or probe, so that an id has the same alias in all of its connections. */
export class Redactor {
  readonly scrubber: Scrubber;
  readonly speaker: Speaker;
  /** What was asked over ACP, and what was answered anywhere. */
  readonly questions = new Questions();
  readonly answers = new Answers();
  /** Hears of each id that gets an alias, by its digest. */
  onAlias: ((alias: string, idDigest: string) => void) | undefined;
  readonly #salt = randomId() + randomId();
  readonly #aliases = { session: new Map<string, string>(), message: new Map<string, string>() };
  /** The same few come in every message. */
  readonly #words = new Map<string, string>();
  /** Sets ids apart from those of the files before. */
  #scope = '';
  #hasRealSession = false;
  readonly #keep: Keep = {
    word: z.string().transform((text) => this.word(text)),
    text: z.string().transform((text) => this.#text(text)),
    sessionId: z.string().transform((id) => this.alias('session', id)),
    knownSessionId: z.string().transform((id) => this.#knownSession(id)),
    messageId: z.string().transform((id) => this.alias('message', id)),
    fingerprint: z.unknown().transform((value) => this.fingerprint(value)),
  };
  readonly #agentMessage = keptAgentMessage(this.#keep);
  readonly #clientMessage = keptClientMessage(this.#keep);
  #apiMessage: z.ZodType<ApiMessage> | undefined;

  constructor(scrubber: Scrubber, speaker: Speaker) {
    this.scrubber = scrubber;
    this.speaker = speaker;
  }

  /** Logs often have made-up ids, which mean something else in each. Null keeps every id as it is. */
  beginFile(name: string | null): void {
    this.#scope = name === null ? '' : `${name} `;
    this.#hasRealSession = false;
  }

  alias(kind: AliasKind, id: string): string {
    if (kind === 'session' && this.#knownSession(id) === id) return id;
    if (kind === 'session' && REAL_SESSION_ID.test(id)) this.#hasRealSession = true;
    return this.aliasOfDigest(kind, this.#digestOf(kind, id));
  }

  aliasOfDigest(kind: AliasKind, idDigest: string): string {
    const aliases = this.#aliases[kind];
    const known = aliases.get(idDigest);
    if (known) return known;
    const alias = `${kind}-${aliases.size + 1}`;
    aliases.set(idDigest, alias);
    this.onAlias?.(alias, idDigest);
    return alias;
  }

  fingerprint(value: unknown): string {
    const text = typeof value === 'string' ? value : JSON.stringify(value ?? null);
    if (this.speaker !== 'third_party')
      return `[${text.length} characters, digest ${digest(text)}]`;
    // The runtime trims what it is sent.
    return `[digest ${digest([this.#salt, text.trim()])}]`;
  }

  word(text: string): string {
    const known = this.#words.get(text);
    if (known) return known;
    if (!VOCABULARY.test(text)) return this.#text(text);
    const word = scrubPatterns(text);
    this.#words.set(text, word);
    return word;
  }

  /** Null for a message of which nothing is kept. */
  fromAgent(raw: unknown): AgentMessage | null {
    const { method, params } = (raw ?? {}) as { method?: unknown; params?: unknown };
    if (method === '_auth/status_update') {
      const account = identitySchema.safeParse(params).data?.authStatus.account;
      this.scrubber.learn(account?.email, '[email]');
      this.scrubber.learn(account?.organization, '[organisation]');
    }
    return this.#agentMessage.safeParse(raw).data ?? null;
  }

  fromClient(raw: unknown): ClientMessage | null {
    return this.#clientMessage.safeParse(raw).data ?? null;
  }

  fromModel(raw: unknown): ApiMessage | null {
    // Session files hold these by the hundred thousand, and a compiled schema is four times as fast.
    this.#apiMessage ??= z.compile(keptApiMessage(this.#keep));
    return this.#apiMessage.safeParse(raw).data ?? null;
  }

  /** What kind of message this is. */
  kindOf(raw: unknown): string {
    const { method, params } = outlineSchema.safeParse(raw).data ?? {};
    const { type, subtype, event } = params?.message ?? {};
    const words = [method ?? 'response', params?.update?.sessionUpdate, type, subtype, event?.type];
    return words.flatMap((word) => (word ? this.word(word) : [])).join(' ');
  }

  #knownSession(id: string): string | null {
    const { session } = this.#aliases;
    const isAlias = this.speaker === 'recording' && [...session.values()].includes(id);
    return isAlias ? id : (session.get(this.#digestOf('session', id)) ?? null);
  }

  /** An id that Claude Code or the service made means the same in every file. */
  #digestOf(kind: AliasKind, id: string): string {
    if (!this.#scope) return digest(id);
    const isReal =
      kind === 'session'
        ? REAL_SESSION_ID.test(id)
        : SERVICE_MESSAGE_ID.test(id) || (this.#hasRealSession && isServiceId(id));
    return digest(isReal ? id : this.#scope + id);
  }

  #text(text: string): string {
    return this.scrubber.head(text, LIMITS.errorCharacters);
  }
}
