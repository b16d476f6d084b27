// Starts the adapters of a watch. Most clients start each in the same way, so in a rehearsal the
// next is started ahead. That about makes up for the time that a watch adds.
import { isDeepStrictEqual } from 'node:util';
import { Child, type Program } from '../../process/child.ts';
import { pick } from '../../runtime/environment.ts';

/** Any shell on the way sets these, the relay's own too. */
const SHELL_STATE = ['PWD', 'OLDPWD', 'SHLVL', '_'];

interface Spare {
  child: Child;
  onStderr?: (text: string) => void;
  isGone?: boolean;
}

function isAlike(...programs: [Program, Program]): boolean {
  const [one, other] = programs.map(({ env, ...rest }) => ({
    ...rest,
    env: pick(env, (name) => !SHELL_STATE.includes(name)),
  }));
  return isDeepStrictEqual(one, other);
}

export class Adapters {
  #mayStartAhead: boolean;
  #expected: Program | undefined;
  #spare: Spare | undefined;
  /** One wrong guess is allowed, since the first is made before the client has started any. */
  #wrongInARow = 0;
  #ending: Promise<unknown>[] = [];

  constructor(mayStartAhead: boolean) {
    this.#mayStartAhead = mayStartAhead;
  }

  start(program: Program, onStderr: (text: string) => void): Child {
    const spare = this.#spare;
    const isExpected = isAlike(this.#expected ?? program, program);
    this.#spare = undefined;
    this.#expected = program;
    this.#wrongInARow = isExpected ? 0 : this.#wrongInARow + 1;
    if (spare && !spare.isGone && isExpected) {
      spare.onStderr = onStderr;
      if (spare.child.stderr) onStderr(spare.child.stderr);
      return spare.child;
    }
    if (spare) this.#ending.push(spare.child.end(0));
    return new Child(program, onStderr);
  }

  /** For a moment when no other adapter is starting, which this would slow down. */
  startAhead(expected: Program | undefined = this.#expected): void {
    this.#expected = expected;
    if (this.#mayStartAhead && expected && this.#wrongInARow < 2)
      this.#spare ??= spareFor(expected);
  }

  async close(): Promise<void> {
    this.#mayStartAhead = false;
    await Promise.all([...this.#ending, this.#spare?.child.end(0)]);
  }
}

function spareFor(program: Program): Spare {
  const spare: Spare = { child: new Child(program, (text) => spare.onStderr?.(text)) };
  void spare.child.exit.then(() => (spare.isGone = true));
  return spare;
}
