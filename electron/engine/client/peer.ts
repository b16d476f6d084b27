import { Readable } from 'node:stream';
import { MessageTooLargeError, ndJsonStream, type AnyMessage } from '@agentclientprotocol/sdk';
import { Stop } from '#shared/messages/fault.ts';
import { formatCount } from '#shared/base/figures.ts';
import { LIMITS } from '#shared/base/limits.ts';
import type { ClientMessage } from '#shared/trace/kept-client.ts';
import { GRACE_MS, type Child } from '../platform/child.ts';

/** The other end of an ACP stream: a process, or a recording of one. */
export interface Peer {
  /** Never ends quietly: it throws a `Stop` that says why no more will come. */
  messages: AsyncGenerator;
  send: (message: AnyMessage, kept: ClientMessage | null) => void;
  end: (graceMs: number) => Promise<unknown>;
  stderr: () => string;
}

export interface Echoes {
  messages: number;
  bytes: number;
}

function byteLimit(most: number): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > most) {
        throw new Stop('output_too_large', `It wrote over ${formatCount(most)} bytes`);
      }
      controller.enqueue(chunk);
    },
  });
}

function decode(stdout: Readable, extraBytes: number): AsyncIterable<unknown> {
  // The SDK's reader only writes in order to answer a line that is no JSON-RPC message.
  const onBadLine = new WritableStream<Uint8Array>({
    write() {
      throw new Stop('adapter_protocol');
    },
  });
  const bytes = (Readable.toWeb(stdout) as ReadableStream<Uint8Array>).pipeThrough(
    byteLimit(LIMITS.outputBytes + extraBytes),
  );
  return ndJsonStream(onBadLine, bytes, { maxMessageBytes: LIMITS.lineBytes + extraBytes })
    .readable;
}

export function processPeer(child: Child, echoes?: Echoes): Peer {
  const extraBytes = echoes?.bytes ?? 0;
  const decoded = decode(child.stdout, extraBytes);

  async function* messages(): AsyncGenerator {
    try {
      yield* decoded;
    } catch (error) {
      if (error instanceof Stop) throw error;
      if (error instanceof MessageTooLargeError) {
        throw new Stop(
          'output_too_large',
          `A line was over ${formatCount(LIMITS.lineBytes + extraBytes)} bytes`,
        );
      }
    }
    const { started, description } = await child.end(GRACE_MS);
    throw new Stop(started ? 'adapter_exited' : 'agent_missing', description);
  }

  return {
    messages: messages(),
    send: (message) => void child.stdin.write(`${JSON.stringify(message)}\n`),
    end: (graceMs) => child.end(graceMs),
    stderr: () => child.stderr,
  };
}
