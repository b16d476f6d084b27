// Finds out which Claude Code sent each request of a rehearsal, with or without an adapter.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { tryJson } from '#shared/base/input.ts';
import { isMainConversation } from '#shared/requests/request.ts';
import type { Sender } from '#shared/trace/events.ts';
import type { Stage } from '../../launch/stage.ts';
import { orUndefined } from '../../platform/primitives.ts';
import type { Exchange } from '../../simulator/messages.ts';
import type { Observer } from '../../simulator/server.ts';
import { FROM_PATH, givenPromptsIn } from './direct-use.ts';
import { Stress } from './stress.ts';

/** Each Claude Code keeps one of these in its folder while it runs. */
const registrationSchema = z.object({
  pid: z.int(),
  sessionId: z.string(),
  cwd: z.string(),
  startedAt: z.number(),
});
type Registration = z.infer<typeof registrationSchema>;

function textOf(path: string): string | undefined {
  return orUndefined(() => readFileSync(path, 'utf8'));
}

export class WatchObserver implements Observer {
  readonly #registry: string;
  readonly #givenPrompts: string;
  readonly #stress: Stress | undefined;

  constructor(stage: Stage, isStressed: boolean) {
    this.#registry = join(stage.scratch.home, '.claude', 'sessions');
    this.#givenPrompts = givenPromptsIn(stage);
    this.#stress = isStressed ? new Stress(stage) : undefined;
  }

  senderOf({ session, blocks }: Exchange): Sender {
    const sender = this.#registrationOf(session);
    const notes = sender && join(this.#givenPrompts, String(sender.pid));
    return {
      // An SDK that is given that Claude Code gains nothing from its own upgrade.
      entry_point: notes && existsSync(notes + FROM_PATH) ? 'sdk-cli' : undefined,
      process: sender && `${sender.pid} ${sender.startedAt}`,
      system_prompt: notes && textOf(notes),
      surroundings: this.#stress?.surroundingsOf(blocks, sender?.cwd),
    };
  }

  async beforeAnswer(exchange: Exchange): Promise<void> {
    const { session, blocks, message } = exchange;
    const endsTurn = isMainConversation(exchange) && message.stop_reason === 'end_turn';
    if (endsTurn) await this.#stress?.change(blocks, this.#registrationOf(session)?.cwd);
  }

  /** A Claude Code that was killed leaves its file behind, so the latest one counts. */
  #registrationOf(session: string | null): Registration | undefined {
    const names = orUndefined(() => readdirSync(this.#registry)) ?? [];
    return names
      .map((name) => tryJson(registrationSchema, textOf(join(this.#registry, name)) ?? ''))
      .filter((one) => one !== null)
      .filter(({ sessionId }) => sessionId === session)
      .sort((a, b) => a.startedAt - b.startedAt)
      .at(-1);
  }
}
