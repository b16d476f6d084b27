// The one door through which an agent's words enter. Identifiers go no further than this file.
import { z } from 'zod';
import { LIMITS } from '#shared/limits.ts';
import { scrubPatterns, type Scrubber } from '#shared/scrub.ts';
import { agentMessageSchema, type AgentMessage } from '#shared/wire/agent-message.ts';
import { lenient, wireText } from '#shared/wire/sdk-message.ts';
import { digest } from '../digest.ts';

const FREE_TEXT = ['message', 'details', 'name', 'version'];

/** The protocol's own words. An organisation that is called "Max" must not erase the plan. */
const VOCABULARY = /^(?:[A-Za-z_/]{1,40}|Claude (?:Pro|Max)|claude-[\w.[\]-]{1,60})$/;

const identitySchema = z.object({
  params: z.object({
    authStatus: z.object({ account: z.object({ email: wireText, organization: wireText }) }),
  }),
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

function mapStrings(
  value: unknown,
  change: (text: string, path: string[]) => string,
  path: string[] = [],
): unknown {
  if (typeof value === 'string') return change(value, path);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, path));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, item]) => item !== undefined)
      .map(([key, item]) => [change(key, []), mapStrings(item, change, [...path, key])]),
  );
}

/** One for each run or probe, so that an id has the same alias in all of its sessions. */
export class Intake {
  readonly scrubber: Scrubber;
  readonly #aliases = { session: new Map<string, string>(), message: new Map<string, string>() };

  constructor(scrubber: Scrubber) {
    this.scrubber = scrubber;
  }

  alias(kind: 'session' | 'message', id: string): string {
    const aliases = this.#aliases[kind];
    // A recording answers a request about a session with that session's alias.
    if (kind === 'session' && [...aliases.values()].includes(id)) return id;
    const alias = aliases.get(id) ?? `${kind}-${aliases.size + 1}`;
    aliases.set(id, alias);
    return alias;
  }

  /**
   * Keeps the fields that the console uses, without identifiers; null for a message that has none.
   * The text of an answer is left for `Answer`, as an identifier can be split across chunks.
   */
  admit(raw: unknown): AgentMessage | null {
    const account = identitySchema.safeParse(raw).data?.params.authStatus.account;
    this.scrubber.learn(account?.email, '[email]');
    this.scrubber.learn(account?.organization, '[organisation]');

    const message = agentMessageSchema.safeParse(raw).data;
    if (!message) return null;
    return mapStrings(message, (text, path) => {
      const key = path.at(-1) ?? '';
      if (key === 'text') return text;
      if (key === 'sessionId') return this.alias('session', text);
      if (key === 'id' && path.length > 1) return this.alias('message', text);
      return FREE_TEXT.includes(key) ? this.#scrub(text) : this.#word(text);
    }) as AgentMessage;
  }

  /** What kind of message this is, for the log. */
  title(raw: unknown): string {
    const { method, params } = outlineSchema.safeParse(raw).data ?? {};
    const { type, subtype, event } = params?.message ?? {};
    const words = [method ?? 'response', params?.update?.sessionUpdate, type, subtype, event?.type];
    return words.flatMap((word) => (word ? this.#word(word) : [])).join(' ');
  }

  /** One of the console's own messages, free of whatever is the operator's or differs by run. */
  canonical(message: unknown): unknown {
    const portable = JSON.stringify(message, (key, value: unknown) =>
      key === 'settings' || key === 'clientInfo' ? undefined : value,
    );
    return mapStrings(JSON.parse(portable), (text, path) => {
      const key = path.at(-1);
      if (key === 'cwd') return '[scratch folder]';
      if (key === 'sessionId') return this.alias('session', text);
      if (key === 'text' || key === 'systemPrompt') {
        return `[${text.length} characters, digest ${digest(text)}]`;
      }
      return this.#word(text);
    });
  }

  #scrub(text: string): string {
    return this.scrubber.head(text, LIMITS.errorCharacters);
  }

  #word(text: string): string {
    return VOCABULARY.test(text) ? scrubPatterns(text) : this.#scrub(text);
  }
}
