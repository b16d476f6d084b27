// Plays the cases in order. Starting an adapter and opening its session take most of a case's time
// and spend nothing, so the next ones do that meanwhile. Only prompts wait their turn.
import type { CaseId } from '#shared/procedure/cases.ts';
import type { Script } from '../../client/play-script.ts';
import type { TraceSink } from '../../trace/tap.ts';
import type { CountedLog } from '../../request-log/counted-log.ts';
import { LiveRequests } from '../../request-log/live-requests.ts';
import { Scripts } from './scripts.ts';

/** The others are made from what an earlier case was answered. */
const KNOWN_AHEAD: (CaseId | undefined)[] = ['reconstructed', 'off', 'continuation_warmup'];

type Player = (
  script: Script,
  requests: CountedLog | undefined,
  turn?: Promise<boolean>,
) => Promise<void>;

interface Started {
  /** Tells it whether its turn has come. */
  release: (hasCome: boolean) => void;
  played: Promise<void>;
}

export interface QueueParts {
  cases: CaseId[];
  scripts: Scripts;
  recorder: TraceSink;
  live: LiveRequests | undefined;
  play: Player;
  /** A recording has nothing to gain by it. */
  opensAhead: boolean;
}

export class CaseQueue {
  readonly #parts: QueueParts;
  /** By position. Each waits for the one before it, so that connections are numbered as the cases are. */
  readonly #started: Promise<Started>[] = [];

  constructor(parts: QueueParts) {
    this.#parts = parts;
  }

  /** Two sessions open at a time. More would only take the processor from the one that is due. */
  async play(position: number): Promise<void> {
    const isAhead = position < this.#started.length;
    const { release, played } = await (this.#started[position] ?? this.#start(false));
    if (isAhead) this.#parts.recorder.append({ type: 'due', connection: position });
    this.#openAhead(position + 1);
    release(true);
    await played;
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      this.#started.map(async (starting) => {
        const { release, played } = await starting;
        release(false);
        await played;
      }),
    );
  }

  #openAhead(position: number): void {
    const { cases, opensAhead } = this.#parts;
    if (!opensAhead || position !== this.#started.length || !KNOWN_AHEAD.includes(cases[position]))
      return;
    // A failure is told when that case's turn comes.
    this.#start(true).catch(() => {});
  }

  #start(isAhead: boolean): Promise<Started> {
    const { cases, scripts, live, play } = this.#parts;
    const position = this.#started.length;
    const starting = Promise.resolve(this.#started.at(-1)).then(async (): Promise<Started> => {
      const requests = live?.logFor(position);
      const script = await scripts
        .prepare(cases[position] ?? 'initial', requests?.log.env)
        .catch((error: unknown) => {
          requests?.close();
          throw error;
        });
      const { promise: turn, resolve: release } = Promise.withResolvers<boolean>();
      const beforePrompts = async (): Promise<void> => {
        this.#openAhead(position + 2);
        await script.beforePrompts?.();
      };
      return {
        release,
        played: play({ ...script, beforePrompts }, requests, isAhead ? turn : undefined),
      };
    });
    this.#started.push(starting);
    return starting;
  }
}
