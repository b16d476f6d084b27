import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { InputError, parseJsonInput } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import type { OtherRequest, Sender } from '#shared/trace/events.ts';
import { tokensIn } from './cache.ts';
import {
  MessagesApi,
  eventsOf,
  toServerSentEvents,
  type Exchange,
  type Responder,
} from './messages.ts';
import { blocksOf, requestSchema } from './prompt.ts';

export interface SimulatorListener {
  onServed: (exchange: Exchange, sender?: Sender) => void;
  /** For a model request that the service would reject. */
  onRejected: () => void;
  onUnserved: (request: OtherRequest) => void;
}

/** It knows what goes on around the simulator, and may change that while Claude Code waits. */
export interface Observer {
  senderOf: (exchange: Exchange) => Sender;
  beforeAnswer: (exchange: Exchange) => Promise<void>;
}

export interface Simulation {
  respond: Responder;
  listener?: SimulatorListener;
}

const MESSAGES = 'POST /v1/messages';

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function sendError(response: ServerResponse, status: number, message: string): void {
  sendJson(response, status, { type: 'error', error: { type: 'invalid_request_error', message } });
}

/** The service of a rehearsal, on loopback. It is also its proxy, and refuses every other host. */
export class Simulator {
  observer: Observer | undefined;
  readonly #api: MessagesApi;
  readonly #listener: SimulatorListener | undefined;
  readonly #server = createServer();
  readonly #noted = new Set<string>();

  constructor(simulation: Simulation = { respond: () => ({ text: 'OK' }) }) {
    this.#api = new MessagesApi(simulation.respond);
    this.#listener = simulation.listener;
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

  #note(kind: OtherRequest['kind'], target: string): void {
    if (this.#noted.has(target) || this.#noted.size === LIMITS.requestsPerSession) return;
    this.#noted.add(target);
    this.#listener?.onUnserved({ kind, target });
  }

  async #handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = incoming.url?.split('?') ?? [];
    const target = `${incoming.method} ${path}`;
    if (target !== MESSAGES) this.#note(path.startsWith('/') ? 'other' : 'refused', target);
    if (target !== MESSAGES && target !== `${MESSAGES}/count_tokens`) {
      return sendError(response, 404, 'The simulator does not serve this.');
    }
    const body = await text(incoming);
    try {
      const request = parseJsonInput(requestSchema, body, 'The request');
      if (target !== MESSAGES)
        return sendJson(response, 200, { input_tokens: tokensIn(blocksOf(request)) });
      const exchange = this.#api.answer(request, incoming.headers);
      this.#listener?.onServed(exchange, this.observer?.senderOf(exchange));
      await this.observer?.beforeAnswer(exchange);
      if (!request.stream) return sendJson(response, 200, exchange.message);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(toServerSentEvents(eventsOf(exchange.message)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (target === MESSAGES) this.#listener?.onRejected();
      sendError(response, 400, error.message);
    }
  }
}
