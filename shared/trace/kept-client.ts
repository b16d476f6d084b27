// What is kept of the messages that a client sends. Of prompts, that is only their fingerprints.
import { z } from 'zod';
import { keeping, lenient, requestId, type Kept } from './keep.ts';

/** The same system prompt can be given in several forms, and only its words make it another. */
function wordsOfPrompt(given: unknown): unknown {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
  const { prompt, append } = given as Record<string, unknown>;
  return prompt ?? { append };
}

export const SESSION_OPENERS = ['session/new', 'session/load', 'session/resume', 'session/fork'];

/** A server's address often differs by process, while its tools stay the same. */
const serverNames = z.union([
  z.array(z.object({ name: z.string() })).transform((servers) => servers.map(({ name }) => name)),
  z.looseObject({}).transform(Object.keys),
]);

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const keptOptions = keeping(({ word, fingerprint }) => {
  const print = fingerprint.optional();
  return z.object({
    model: lenient(word),
    systemPrompt: z.preprocess(wordsOfPrompt, print),
    tools: print,
    disallowedTools: print,
    agents: print,
    mcpServers: lenient(serverNames.transform((names) => fingerprint.parse(names))),
    thinking: print,
    effort: print,
    settingSources: print,
    resumeSessionAt: print,
    env: lenient(z.object({ DISABLE_PROMPT_CACHING: lenient(scalar.pipe(word)) })),
  });
});

export const keptClientMessage = keeping((keep) => {
  const { word, text, fingerprint } = keep;
  const implementation = lenient(z.object({ name: text, version: lenient(text) }));
  return z.object({
    id: requestId(keep).optional(),
    method: word,
    params: lenient(
      z.object({
        clientInfo: implementation,
        /** Its name in version 2. */
        info: implementation,
        sessionId: lenient(keep.sessionId),
        mcpServers: lenient(serverNames.transform((names) => fingerprint.parse(names))),
        prompt: lenient(z.array(z.object({ type: word, text: fingerprint.optional() }))),
        configId: lenient(word),
        modelId: lenient(word),
        value: lenient(scalar.pipe(word)),
        _meta: lenient(
          z.object({
            systemPrompt: z.preprocess(wordsOfPrompt, fingerprint.optional()),
            claudeCode: lenient(z.object({ options: lenient(keptOptions(keep)) })),
          }),
        ),
      }),
    ),
  });
});
export type ClientMessage = Kept<typeof keptClientMessage>;
