// Starts the adapters of a watch. A client that restarts one usually does so in the same way, so in a
// rehearsal the next is started ahead. That about makes up for the time that a watch adds.
import { isDeepStrictEqual } from 'node:util';
import { Child, type Program } from '../../process/child.ts';

interface Spare {
  program: Program;
  child: Child;
  onStderr?: (text: string) => void;
  isGone?: boolean;
}

export class Adapters {
  readonly #mayStartAhead: boolean;
  #spare: Spare | undefined;
  #last: Program | undefined;
  #ending: Promise<unknown>[] = [];

  constructor(mayStartAhead: boolean) {
    this.#mayStartAhead = mayStartAhead;
  }

  start(program: Program, onStderr: (text: string) => void): Child {
    const spare = this.#spare;
    const fits = spare && !spare.isGone && isDeepStrictEqual(spare.program, program);
    if (fits) {
      spare.onStderr = onStderr;
      if (spare.child.stderr) onStderr(spare.child.stderr);
    } else if (spare) {
      this.#ending.push(spare.child.end(0));
    }
    const child = fits ? spare.child : new Child(program, onStderr);
    const isHabit = this.#last === undefined || isDeepStrictEqual(this.#last, program);
    this.#last = program;
    this.#spare = this.#mayStartAhead && isHabit ? spareFor(program) : undefined;
    return child;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#ending, this.#spare?.child.end(0)]);
  }
}

function spareFor(program: Program): Spare {
  const spare: Spare = { program, child: new Child(program, (text) => spare.onStderr?.(text)) };
  void spare.child.exit.then(() => (spare.isGone = true));
  return spare;
}
