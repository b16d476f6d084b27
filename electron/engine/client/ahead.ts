// Starting an adapter and opening its session take most of a case's time and spend nothing, so
// they need not wait for the case before.
import { z } from 'zod';
import { GRACE_MS } from '../process/child.ts';
import { GREETING, openingOf, type Script } from './conversation.ts';
import type { Peer } from './peer.ts';

const greetedSchema = z.object({ id: z.literal(0), result: z.object({}) });

/**
 * Sends a script's two opening requests now. The answers wait until the conversation makes the same
 * requests, so its trace is in the same order as that of a peer that was not ahead.
 */
export function openedAhead(peer: Peer, script: Script): Peer {
  /** By id, the requests that have left and that the conversation has yet to make. */
  const early = new Map<unknown, () => void>();
  const sendEarly = (id: number, method: string, params: object): Promise<void> => {
    peer.send({ jsonrpc: '2.0', id, method, params }, null);
    return new Promise((resolve) => early.set(id, resolve));
  };
  const greeting = sendEarly(0, 'initialize', GREETING);
  let opening: Promise<void> | undefined;
  const first = peer.messages.next();
  first.then(
    ({ value }) => {
      if (greetedSchema.safeParse(value).success && early.has(0))
        opening = sendEarly(1, script.method, openingOf(script));
    },
    () => {},
  );

  async function* messages(): AsyncGenerator {
    await greeting;
    yield (await first).value;
    await opening;
    yield* peer.messages;
  }

  return {
    ...peer,
    messages: messages(),
    send(message, kept) {
      const id = 'method' in message && 'id' in message && message.id;
      early.get(id)?.();
      if (!early.delete(id)) peer.send(message, kept);
    },
    end(graceMs) {
      for (const release of early.values()) release();
      early.clear();
      return peer.end(graceMs);
    },
  };
}

/** Ends a peer whose turn never came. */
export async function discard(peer: Peer): Promise<void> {
  // A program cannot end while its output is unread.
  await Promise.allSettled([peer.end(GRACE_MS), Array.fromAsync(peer.messages)]);
}
