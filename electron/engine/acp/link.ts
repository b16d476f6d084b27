import type { AnyMessage, JsonRpcId } from '@agentclientprotocol/sdk';
import { LIMITS } from '#shared/limits.ts';
import { Stop } from '#shared/reasons.ts';
import type { CaseLog } from '#shared/run/record.ts';
import { formatCount } from '#shared/text.ts';
import type { AgentMessage } from '#shared/wire/agent-message.ts';
import type { Step } from '../replay/recording.ts';
import { Answer } from './answer.ts';
import { connectClient, type Client } from './client.ts';
import type { Intake } from './intake.ts';
import type { Peer } from './peer.ts';
import { ProtocolLog } from './protocol-log.ts';

/** Joins the ACP client to a peer, and passes on only what the intake admits. */
export class Link {
  readonly client: Client;
  /** What a recording needs in order to play this connection again. */
  readonly steps: Step[] = [];

  readonly #peer: Peer;
  readonly #intake: Intake;
  readonly #onMessage: (message: AgentMessage) => void;
  readonly #log = new ProtocolLog();
  readonly #answer = new Answer();
  #awaited: JsonRpcId | undefined;
  #hasPrompted = false;

  constructor(peer: Peer, intake: Intake, onMessage: (message: AgentMessage) => void) {
    this.#peer = peer;
    this.#intake = intake;
    this.#onMessage = onMessage;
    this.client = connectClient((message) => this.#send(message));
  }

  /** Reads until the peer has no more to say, and throws the reason. */
  async listen(): Promise<void> {
    let count = 0;
    try {
      for await (const raw of this.#peer.messages) {
        count += 1;
        if (count > LIMITS.messages) {
          throw new Stop(
            'output_too_large',
            `It sent over ${formatCount(LIMITS.messages)} messages`,
          );
        }
        this.#receive(raw);
      }
    } finally {
      this.releaseAnswer();
    }
  }

  releaseAnswer(): void {
    const chunk = this.#answer.release(this.#intake.scrubber);
    if (chunk) this.#pass('answer', chunk);
  }

  log(): CaseLog {
    const { entries, dropped } = this.#log;
    const stderr = this.#intake.scrubber.tail(this.#peer.stderr(), LIMITS.stderrCharacters);
    return { entries, dropped, stderr, block_texts: [] };
  }

  #send(message: AnyMessage): void {
    const canonical = this.#intake.canonical(message);
    if ('method' in message && 'id' in message) {
      this.#awaited = message.id;
      this.#hasPrompted ||= message.method === 'session/prompt';
      this.steps.push({ sent: canonical });
    }
    this.#log.add('sent', 'method' in message ? message.method : 'refusal', canonical);
    this.#peer.send(message, canonical);
  }

  #receive(raw: unknown): void {
    const admitted = this.#intake.admit(raw);
    const message = admitted && this.#answer.take(admitted, this.#hasPrompted);
    const title = this.#intake.title(raw);
    const isResponse = title === 'response';
    const isAwaited = isResponse && (raw as { id?: unknown }).id === (this.#awaited ?? NaN);
    if (isAwaited && !message) throw new Stop('adapter_protocol', 'A response was malformed');
    if (!message || isResponse !== isAwaited) {
      const isHistory = !this.#hasPrompted && title.endsWith('_message_chunk');
      return this.#log.add('received', isHistory ? 'session/update replayed history' : title);
    }
    if (isAwaited) {
      this.#awaited = undefined;
      this.releaseAnswer();
    }
    this.#pass(title, message);
    // The client gets the original, as it has to answer with the agent's own ids.
    if ('id' in message) this.client.deliver({ ...(raw as AnyMessage), jsonrpc: '2.0' });
  }

  #pass(title: string, message: AgentMessage): void {
    this.steps.push({ received: message });
    this.#log.add('received', title, message);
    this.#onMessage(message);
  }
}
