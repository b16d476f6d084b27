// The one reducer. It reads no clock and no file, so a run in progress, a stored one and an imported
// one all come out alike.
import type { Fault } from '../messages/fault.ts';
import type { Notice } from '../messages/warnings.ts';
import type { EventOf, OtherRequest, TraceEvent } from '../trace/events.ts';
import { decodePrompt, type Block, type Link } from '../trace/prompt.ts';
import { AcpReducer } from './acp-reducer.ts';
import { addToAnswer } from './answer.ts';
import type { Answer, Connection, Session } from './connection.ts';
import { listRequests } from './list.ts';
import type { Departure, ModelRequest } from './request.ts';

export class Ledger {
  /** Requests to the simulator that were for no model, each with the connection whose turn it was. */
  readonly others: (OtherRequest & { connection: number })[] = [];
  /** By their numbers in the trace. */
  readonly blocks: Block[] = [];
  readonly notices: Notice[] = [];
  readonly setAside: string[] = [];
  stop: Fault | null = null;
  exitCode: number | null = null;
  /** Whether the simulator or the runtime's log sees every request. Otherwise ACP has to imply them. */
  isObserved = false;
  /** In a rehearsal, the adapter passed on an answer that the simulator had not given. */
  hasStrayAnswer = false;
  #isSimulated = false;
  readonly #acp = new AcpReducer((id) => {
    this.hasStrayAnswer ||= this.#isSimulated && !this.#answers.has(id);
    return this.#answerFor(id);
  });
  readonly #links: Link[] = [];
  readonly #departures: Departure[] = [];
  readonly #answers = new Map<string, Answer>();
  #latest: { order: number; at: number | null } = { order: 0, at: null };
  #requests: ModelRequest[] | undefined;

  static of(trace: Iterable<TraceEvent>): Ledger {
    const ledger = new Ledger();
    for (const event of trace) ledger.add(event);
    return ledger;
  }

  get connections(): Connection[] {
    return this.#acp.connections;
  }

  get sessions(): Session[] {
    return this.connections.flatMap(({ sessions }) => sessions);
  }

  /** In the order in which they left. */
  get requests(): ModelRequest[] {
    const { connections, isObserved } = this;
    const answers = (): Answer[] => [...this.#answers.values()];
    return (this.#requests ??= listRequests({
      departures: this.#departures,
      answers: answers(),
      connections,
      isObserved,
    }));
  }

  add(event: TraceEvent): void {
    this.#latest = { order: this.#latest.order + 1, at: event.at };
    this.#requests = undefined;
    switch (event.type) {
      case 'simulating':
        return void (this.isObserved = this.#isSimulated = true);
      case 'block':
        return void this.blocks.push({ ...event.block });
      case 'block_text':
        return void Object.assign(this.blocks[event.block] ?? {}, { text: event.text });
      case 'request':
        return this.#addRequest(event);
      case 'response': {
        const { connection, replies, message } = event;
        return addToAnswer(
          Object.assign(this.#answerFor(message.id), { connection, replies }),
          message,
          'logged',
        );
      }
      case 'unserved': {
        const connection = this.connections.findLastIndex(({ is_waiting }) => !is_waiting);
        return void this.others.push({ ...event.request, connection });
      }
      case 'stopped':
        return void (this.stop =
          event.fault.code === 'interrupted' ? event.fault : (this.stop ?? event.fault));
      case 'client_exited':
        return void (this.exitCode = event.code);
      case 'notice':
        return void this.notices.push(event.notice);
      case 'set_aside':
        return void this.setAside.push(...event.names);
      default:
        return this.#acp.add({ ...event, order: this.#latest.order });
    }
  }

  #answerFor(id: string): Answer {
    const answer = this.#answers.get(id) ?? { id, ...this.#latest, replies: [] };
    this.#answers.set(id, answer);
    return answer;
  }

  #addRequest({ message, prompt, ...event }: EventOf<'request'>): void {
    this.isObserved ||= !event.transcript && !event.is_body_lost;
    const answer = message && this.#answerFor(message.id);
    if (answer) addToAnswer(Object.assign(answer, { replies: event.replies ?? [] }), message);
    this.#departures.push({
      ...event,
      order: this.#latest.order,
      prompt: prompt && decodePrompt(prompt, this.blocks, this.#links),
      answer,
      origin: event.transcript ? undefined : this.#acp.originOf(event.session, event.connection),
    });
  }
}
