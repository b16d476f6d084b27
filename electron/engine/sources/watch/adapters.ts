// Starts the adapters of a watch. Most clients start each in the same way, so in a rehearsal the
// next is started ahead. That about makes up for the time that a watch adds.
import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { Child, type Program } from '../../process/child.ts';
import type { AdapterBackend } from '../../runtime/backend.ts';
import { pick } from '../../runtime/environment.ts';
import { npmInstallAt } from '../../runtime/npm-install.ts';

/** Any shell on the way sets these, the relay's own too. */
const SHELL_STATE = ['PWD', 'OLDPWD', 'SHLVL', '_'];

interface Spare {
  child: Child;
  conditions: unknown;
  onStderr?: (text: string) => void;
  isGone?: boolean;
}

/** Tells a file or folder from one that has since taken its place. */
function identityOf(path: string): unknown {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && [stats.ino, stats.birthtimeMs, stats.isFile() && stats.ctimeMs];
}

export class Adapters {
  /** Absent if none may start ahead: a wrapper could read anything as it starts. */
  #script: string | undefined;
  #expected: Program | undefined;
  #spare: Spare | undefined;
  /** One wrong guess is allowed, since the first is made before the client has started any. */
  #wrongInARow = 0;
  readonly #ending: Promise<unknown>[] = [];

  constructor({ mode, adapter }: Pick<AdapterBackend, 'mode' | 'adapter'>) {
    this.#script = mode === 'rehearsal' ? npmInstallAt(adapter.path)?.script : undefined;
  }

  start(program: Program, onStderr: (text: string) => void): Child {
    const spare = this.#spare;
    this.#spare = undefined;
    this.#expected = program;
    if (
      spare &&
      !spare.isGone &&
      isDeepStrictEqual(spare.conditions, this.#conditionsOf(program))
    ) {
      this.#wrongInARow = 0;
      spare.onStderr = onStderr;
      if (spare.child.stderr) onStderr(spare.child.stderr);
      return spare.child;
    }
    if (spare) {
      this.#wrongInARow += 1;
      this.#ending.push(spare.child.end(0));
    }
    return new Child(program, onStderr);
  }

  /** For a moment when no other adapter is starting, which this would slow down. */
  startAhead(program: Program | undefined = this.#expected): void {
    if (!program || !this.#script || this.#spare || this.#wrongInARow > 1) return;
    const spare: Spare = {
      conditions: this.#conditionsOf(program),
      child: new Child(program, (text) => spare.onStderr?.(text)),
    };
    void spare.child.exit.then(() => (spare.isGone = true));
    this.#spare = spare;
  }

  async close(): Promise<void> {
    this.#script = undefined;
    await Promise.all([...this.#ending, this.#spare?.child.end(0)]);
  }

  /** All that an adapter depends on until it gets its first message. */
  #conditionsOf({ args, env, cwd }: Program): unknown {
    const files = [cwd, this.#script ?? []].flat().map(identityOf);
    return [args, files, pick(env, (name) => !SHELL_STATE.includes(name))];
  }
}
