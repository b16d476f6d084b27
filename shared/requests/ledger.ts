// The one reducer. It reads no clock and no file, so a run in progress, a stored one and an imported
// one all come out alike.
import type { Fault } from '../messages/fault.ts';
import type { StoredWarning } from '../messages/warnings.ts';
import type { EventOf, OtherRequest, TraceEvent } from '../trace/events.ts';
import { decodePrompt, type Block, type Link } from '../trace/prompt.ts';
import { AcpReducer } from './acp-reducer.ts';
import { addToAnswer } from './answer.ts';
import { isOpen, type Answer, type Connection, type Session } from './connection.ts';
import { listRequests } from './list.ts';
import { RunningCount } from './running-count.ts';
import { hasLeft, type Departure, type ModelRequest } from './request.ts';

export class Ledger {
  /** Requests to the simulator that were for no model, each with the connection whose turn it was. */
  readonly others: (OtherRequest & { connection: number })[] = [];
  /** By their numbers in the trace. */
  readonly blocks: Block[] = [];
  readonly notices: StoredWarning[] = [];
  readonly setAside: string[] = [];
  /** By alias, for a live run. */
  readonly digests = new Map<string, string>();
  readonly running = new RunningCount();
  stop: Fault | null = null;
  exitCode: number | null = null;
  /** Whether the simulator or the runtime's log sees every request. Otherwise ACP has to imply them. */
  isObserved = false;
  /** In a rehearsal, the adapter passed on an answer that the simulator had not given. */
  hasStrayAnswer = false;
  #isSimulated = false;
  readonly #acp = new AcpReducer(
    (id) => {
      this.hasStrayAnswer ||= this.#isSimulated && !this.#answers.has(id);
      return this.#answerFor(id);
    },
    (answer) => this.running.noteAnswer(answer),
  );
  readonly #links: Link[] = [];
  readonly #departures: Departure[] = [];
  readonly #answers = new Map<string, Answer>();
  /** By message: the file of its request in Claude Code's log. */
  readonly #index = new Map<string, string>();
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

  /** How many have left. Only a Claude Code that logs nothing needs the whole list for that. */
  get requestCount(): number {
    return this.isObserved ? this.running.count : this.requests.filter(hasLeft).length;
  }

  /** Those in which the service has mentioned overage or a limit. */
  get sessionsWithAlerts(): Session[] {
    return [...this.#acp.sessionsWithAlerts];
  }

  /** Prompts that were passed on, and whose first request has yet to leave. */
  get waitingPrompts(): number {
    // Where only ACP is seen, a prompt is itself counted as a request.
    if (!this.isObserved) return 0;
    return [...this.#acp.openTurns].filter((turn) => isOpen(turn) && !this.running.hasBegun(turn))
      .length;
  }

  /** In the order in which they left. It is made anew after each event, so the spend gate avoids it. */
  get requests(): ModelRequest[] {
    const { connections, isObserved } = this;
    const answers = (): Answer[] => [...this.#answers.values()];
    return (this.#requests ??= listRequests({
      departures: this.#departures,
      answers: answers(),
      connections,
      isObserved,
      index: this.#index,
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
        const answer = Object.assign(this.#answerFor(message.id), { connection, replies });
        addToAnswer(answer, message, 'logged');
        return this.running.noteAnswer(answer);
      }
      case 'indexed':
        this.#index.set(event.message, event.log_file);
        return;
      case 'unserved': {
        const connection = this.connections.findLastIndex(({ is_waiting }) => !is_waiting);
        return void this.others.push({ ...event.request, connection });
      }
      case 'stopped':
        return void (this.stop =
          event.fault.code === 'interrupted' ? event.fault : (this.stop ?? event.fault));
      case 'aliased':
        this.digests.set(event.alias, event.digest);
        return;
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

  #addRequest(event: EventOf<'request'>): void {
    const { message, prompt, transcript, session, connection } = event;
    this.isObserved ||= !transcript && !event.is_body_lost;
    const answer = message && this.#answerFor(message.id);
    if (answer) {
      answer.replies = event.replies ?? [];
      addToAnswer(answer, message);
    }
    const departure: Departure = {
      order: this.#latest.order,
      at: event.at,
      session,
      connection,
      purpose: event.purpose,
      model: event.model,
      is_body_lost: event.is_body_lost,
      log_file: event.log_file,
      quotes: event.quotes,
      duplicate_tokens: event.duplicate_tokens,
      unshared: event.unshared,
      entry_point: event.entry_point,
      process: event.process,
      system_prompt: event.system_prompt,
      surroundings: event.surroundings,
      transcript,
      prompt: prompt && decodePrompt(prompt, this.blocks, this.#links),
      answer,
      origin: transcript ? undefined : this.#acp.originOf(session, connection),
    };
    this.#departures.push(departure);
    this.running.noteDeparture(departure);
  }
}
