import { setImmediate as nextTask } from 'node:timers/promises';
import { Stop } from '#shared/messages/fault.ts';
import type { Peer } from '../../client/peer.ts';
import type { ReplayBackend } from '../../launch/backend.ts';
import type { RecordedConnection, Recording } from './recording.ts';

/** What decides the prompt. Other session options change between releases of the console. */
const ESSENTIAL =
  'id method params prompt text _meta systemPrompt claudeCode options model env DISABLE_PROMPT_CACHING'.split(
    ' ',
  );

function essenceOf(request: unknown): string {
  return JSON.stringify(request, ESSENTIAL);
}

/** Plays an agent's part, for as long as the console's requests are the recorded ones. */
function replayPeer({ steps, fault }: RecordedConnection): Peer {
  const outbox = new TransformStream<{ method: string; kept: unknown }>();
  const requests = outbox.readable.getReader();
  const writer = outbox.writable.getWriter();

  async function* messages(): AsyncGenerator {
    for (const step of steps) {
      if ('received' in step) {
        yield step.received;
        continue;
      }
      const { value: request } = await requests.read();
      if (essenceOf(request?.kept) !== essenceOf(step.sent)) {
        throw new Stop('recording_mismatch', `The ${request?.method ?? 'last'} request differs`);
      }
    }
    if (fault) {
      // The console gets its turn first: it may be about to find the same fault by itself.
      await nextTask();
      throw new Stop(fault.code, fault.detail);
    }
    await Promise.race([requests.read(), nextTask().then(() => nextTask())]);
    throw new Stop('recording_mismatch', 'The recording ends too early');
  }

  return {
    messages: messages(),
    send(message, kept) {
      if ('method' in message && 'id' in message) {
        writer.write({ method: message.method, kept }).catch(() => {});
      }
    },
    end: () => Promise.resolve(void writer.close().catch(() => {})),
    stderr: () => '',
  };
}

export function replayBackend({ connections, stop }: Recording): ReplayBackend {
  const remaining = connections.values();
  return {
    mode: 'replay',
    cwd: '/',
    overridden: [],
    connect() {
      const { value: connection } = remaining.next();
      if (connection) return replayPeer(connection);
      throw stop
        ? new Stop(stop.code, stop.detail)
        : new Stop('recording_mismatch', 'The recording holds no more sessions');
    },
  };
}
