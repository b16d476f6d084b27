// The cases' adapters, started while the cases before them run. Only prompts wait their turn.
import type { CaseId } from '#shared/procedure/cases.ts';
import { openedAhead } from '../../client/ahead.ts';
import type { Peer } from '../../client/peer.ts';
import type { Script } from '../../client/play-script.ts';
import { GRACE_MS } from '../../process/child.ts';
import type { Backend } from '../../runtime/backend.ts';
import type { Scripts } from './scripts.ts';

/** The others are made from what an earlier case was answered. */
const KNOWN_AHEAD: CaseId[] = ['reconstructed', 'off', 'continuation_warmup'];

interface Started {
  script: Script;
  peer: Peer;
}

export class CaseQueue {
  readonly #cases: CaseId[];
  readonly #scripts: Scripts;
  readonly #backend: Backend;
  readonly #ahead = new Map<number, Promise<Started>>();

  constructor(cases: CaseId[], scripts: Scripts, backend: Backend) {
    this.#cases = cases;
    this.#scripts = scripts;
    this.#backend = backend;
  }

  /** Two sessions open at a time. More would only take the processor from the one that is due. */
  async take(position: number, id: CaseId): Promise<Started> {
    const { script, peer } = await (this.#ahead.get(position) ?? this.#start(id));
    this.#ahead.delete(position);
    this.#startAhead(position + 1);
    const beforePrompts = async (): Promise<void> => {
      this.#startAhead(position + 2);
      await script.beforePrompts?.();
    };
    return { script: { ...script, beforePrompts }, peer };
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.#ahead.values()].map(async (started) => (await started).peer.end(GRACE_MS)),
    );
  }

  async #start(id: CaseId): Promise<Started> {
    const script = await this.#scripts.prepare(id);
    return { script, peer: this.#backend.connect(script.echoes) };
  }

  #startAhead(position: number): void {
    const id = this.#cases[position];
    if (
      !id ||
      !KNOWN_AHEAD.includes(id) ||
      this.#ahead.has(position) ||
      this.#backend.mode === 'replay'
    )
      return;
    const started = this.#start(id).then(({ script, peer }) => ({
      script,
      peer: openedAhead(peer, script),
    }));
    // A failure is told when that case's turn comes.
    started.catch(() => {});
    this.#ahead.set(position, started);
  }
}
