// The console's end of the relay.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import { z } from 'zod';
import { shellWord } from '#shared/base/commands.ts';
import { throwIfFault } from '#shared/messages/fault.ts';
import { tryJson } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { ADAPTER_NAME } from '#shared/base/pin.ts';
import type { Context } from '../../context/context.ts';
import { watchRefusal } from '../../guard/refusals.ts';
import { linesOf, type Line } from '../../base/lines.ts';
import { SYSTEM } from '../../platform/current.ts';
import { guardFolder } from '../../platform/group.ts';
import { remove } from '../../platform/remove.ts';
import type { RelayAddress, ToRelay } from '../../programs/relay.ts';
import { programText } from '../../context/program-text.ts';
import { storing } from '../../store/database.ts';
import { nodeOf } from '../../runtime/adapter.ts';

const greetingSchema = z.object({
  secret: z.string(),
  args: z.array(z.string()),
  cwd: z.string(),
  node: z.string(),
  env: z.record(z.string(), z.string()),
});
const inputSchema = z.object({ stdin: z.string() });

/** One start of the relay, as the console sees it. */
export interface RelayCall extends Omit<z.infer<typeof greetingSchema>, 'secret'> {
  /** Ends when the client closes it, signals the relay or kills it. */
  stdin: AsyncIterable<Buffer>;
  write: (stream: 'stdout' | 'stderr', bytes: Buffer | string) => Promise<void>;
}

async function serve(
  socket: Socket,
  secret: string,
  answer: (call: RelayCall) => Promise<number>,
): Promise<void> {
  const source = socket.iterator({ destroyOnReturn: false });
  const frames = linesOf(
    source,
    LIMITS.lineBytes,
    () => new Error('The relay sent too long a line'),
  );
  const next = async <T>(schema: z.ZodType<T>): Promise<T | null> => {
    const { value } = await frames.next().catch(() => ({ value: null }));
    return value ? tryJson(schema, String((value as Line).bytes)) : null;
  };
  const send = (frame: ToRelay): Promise<void> =>
    new Promise((resolve) => void socket.write(`${JSON.stringify(frame)}\n`, () => resolve()));
  async function* stdin(): AsyncGenerator<Buffer> {
    for (let frame; (frame = await next(inputSchema));) yield Buffer.from(frame.stdin, 'base64');
  }

  const greeting = await next(greetingSchema);
  if (greeting?.secret === secret) {
    const write: RelayCall['write'] = (stream, bytes) =>
      send({ [stream]: Buffer.from(bytes).toString('base64') });
    await send({ exit: await answer({ ...greeting, stdin: stdin(), write }) });
  }
  socket.end().resume();
}

/** The one for editors, which keep its path. */
export function editorRelayFolder({ store }: Context): string {
  return join(store.database.folder, 'relay');
}

export function hookIn(folder: string): string {
  return join(folder, 'hook.cjs');
}

/** Writes the relay, which refuses to start until a watch opens it, and returns its path. */
export function installRelay(context: Context, folder: string): string {
  throwIfFault(watchRefusal(SYSTEM));
  const path = join(folder, ADAPTER_NAME);
  // It is a shell script and a Node.js script at once, as clients start an adapter in both ways.
  const script = `#!/bin/sh\n':' //; exec ${shellWord(nodeOf(context))} "$0" "$@"\n;${programText(context, 'relay')}\n`;
  storing(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, 'package.json'), '{ "type": "commonjs" }');
    writeFileSync(hookIn(folder), programText(context, 'hook'));
    writeFileSync(path, script, { mode: 0o700 });
  });
  return path;
}

/**
 * `answer` serves each start of the relay in `folder`, and gives its exit code. Returns the way to
 * close it, with which calls that are still open lose their connection.
 */
export async function openRelay(
  folder: string,
  answer: (call: RelayCall) => Promise<number>,
): Promise<() => void> {
  // Any program on this machine can reach the port, but only this user can read the secret.
  const secret = randomUUID();
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    serve(socket, secret, answer).catch(() => socket.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address: RelayAddress = { port: (server.address() as AddressInfo).port, secret };
  const path = join(folder, 'address.json');
  const dismiss = guardFolder(path);
  storing(() => writeFileSync(path, JSON.stringify(address), { mode: 0o600 }));
  return () => {
    remove(path);
    dismiss();
    server.close();
    for (const socket of sockets) socket.destroySoon();
  };
}
