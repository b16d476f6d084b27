// The program that a client starts in place of the adapter. It only carries bytes to the console,
// which starts the adapter itself: so it needs no settings, and can do nothing once the watch ends.
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** Where the console listens. It lies beside the relay, as clients strip the environment. */
export interface RelayAddress {
  port: number;
  secret: string;
}

/** What the console tells the relay. Bytes are in base64. */
export interface ToRelay {
  stdout?: string;
  stderr?: string;
  exit?: number;
}

function exit(code: number | undefined): void {
  if (code === undefined)
    console.error(
      'claude-agent-acp: this path belongs to ACP Qualify, and only works during a watch. Start one with “acp-qualify watch”.',
    );
  process.stdout.write('', () => process.exit(code ?? 1));
}

function relay({ port, secret }: RelayAddress): void {
  const socket = connect({ port, host: '127.0.0.1', noDelay: true });
  const send = (frame: object): boolean => socket.write(`${JSON.stringify(frame)}\n`);
  let code: number | undefined;

  send({
    secret,
    args: process.argv.slice(2),
    cwd: process.cwd(),
    env: process.env,
    node: process.execPath,
  });
  process.stdin.on(
    'data',
    (bytes) => send({ stdin: bytes.toString('base64') }) || process.stdin.pause(),
  );
  socket.on('drain', () => process.stdin.resume());
  process.stdin.on('end', () => send({}));
  // The client waits for this process, and has to find the adapter gone when it is.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => send({}));
  process.stdout.on('error', () => process.exit(1)).on('drain', () => socket.resume());
  process.stderr.on('error', () => {});

  createInterface({ input: socket })
    .on('error', () => {})
    .on('line', (line) => {
      const frame = JSON.parse(line) as ToRelay;
      if (frame.stdout && !process.stdout.write(Buffer.from(frame.stdout, 'base64')))
        socket.pause();
      if (frame.stderr) process.stderr.write(Buffer.from(frame.stderr, 'base64'));
      code = frame.exit;
    });
  socket.on('error', () => {}).on('close', () => exit(code));
}

try {
  relay(
    JSON.parse(readFileSync(join(import.meta.dirname, 'address.json'), 'utf8')) as RelayAddress,
  );
} catch {
  exit(undefined);
}
