import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { LIMITS } from '#shared/limits.ts';
import type { Inspection } from '#shared/run/record.ts';
import { scrubPatterns } from '#shared/scrub.ts';
import { truncate } from '#shared/text.ts';
import { MessagesApi, toServerSentEvents, type Answerer, type Exchange } from './messages.ts';

type ExtraRequest = Inspection['extra_requests'][number];

interface Seen extends ExtraRequest {
  exchange?: Exchange | null;
}

/** The service of a rehearsal, on loopback. It is also its proxy, and refuses every other host. */
export class Simulator {
  readonly #api: MessagesApi;
  readonly #server = createServer();
  #seen: Seen[] = [];

  constructor(answer: Answerer) {
    this.#api = new MessagesApi(answer);
    this.#server.on('request', (request, response) => {
      this.#handle(request, response).catch(() => response.destroy());
    });
    this.#server.on('connect', ({ url = '' }, socket) => {
      this.#note('refused', url);
      socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
  }

  /** Returns its address. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  /** Sorts what arrived since the last call into the requests for these prompts, and the rest. */
  inspect(prompts: string[]): { inspection: Inspection; texts: string[] } {
    const seen = this.#seen;
    this.#seen = [];
    const asked = prompts.flatMap((prompt) => {
      const isFor = ({ exchange }: Seen): boolean =>
        exchange?.question.includes(prompt.trim()) ?? false;
      return seen.find(isFor) ?? [];
    });
    const { blocks = [], texts = [] } = asked.at(-1)?.exchange ?? {};
    const extra_requests = seen
      .filter((request) => !asked.includes(request))
      .map(({ kind, target }) => ({ kind, target }));
    return { inspection: { blocks, extra_requests }, texts };
  }

  #note(kind: Seen['kind'], target: string, exchange?: Exchange | null): void {
    if (this.#seen.length >= LIMITS.requestsPerSession) return;
    this.#seen.push({ kind, target: truncate(scrubPatterns(target), 200), exchange });
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = request.url?.split('?') ?? [];
    const target = `${request.method} ${path}`;
    const isModelRequest = target === 'POST /v1/messages';
    const exchange = isModelRequest ? this.#api.respond(await text(request)) : null;
    this.#note(
      isModelRequest ? 'model' : path.startsWith('/') ? 'other' : 'refused',
      target,
      exchange,
    );

    if (exchange) {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(toServerSentEvents(exchange.events));
    } else {
      const error = {
        type: 'invalid_request_error',
        message: 'The simulator does not serve this.',
      };
      response.writeHead(isModelRequest ? 400 : 404, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ type: 'error', error }));
    }
  }
}
