// Starting an adapter and opening its session take most of a case's time and spend nothing, so
// they need not wait for the case before.
import { z } from 'zod';
import type { Peer } from './peer.ts';
import { GREETING, openingOf, type Script } from './play-script.ts';

const greetedSchema = z.object({ id: z.literal(0), result: z.object({}) });

interface Said {
  message: unknown;
  next: Promise<Said>;
}

/** Reads as fast as the peer writes, since what lies in a pipe is lost when the peer exits. */
function readOn(peer: Peer): Promise<Said> {
  const said = peer.messages.next().then(({ value }) => ({ message: value, next: readOn(peer) }));
  // Why the messages ended is told to whoever reads that far.
  said.catch(() => {});
  return said;
}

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
  const first = readOn(peer);
  first.then(
    ({ message }) => {
      if (greetedSchema.safeParse(message).success && early.has(0))
        opening = sendEarly(1, script.method, openingOf(script));
    },
    () => {},
  );

  async function* messages(): AsyncGenerator {
    await greeting;
    for (let said = await first; ; said = await said.next) {
      yield said.message;
      await opening;
    }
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
