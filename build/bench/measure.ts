import { Operator } from '#fixtures/operator.ts';

export interface Medians {
  ours: number;
  theirs: number;
}

export interface Ratio extends Medians {
  work: string;
  against: string;
  unit: string;
  target: number;
}

export type Sample = (operator: Operator) => Promise<number>;

function median(values: number[]): number {
  return Number(values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]);
}

/** Takes samples in turn, so that a busy moment hits both sides. The first round only warms up. */
export async function inTurn(rounds: number, ours: Sample, theirs: Sample): Promise<Medians> {
  const sides = await Promise.all(
    [ours, theirs].map(async (sample) => ({
      sample,
      operator: await Operator.create(),
      values: [] as number[],
    })),
  );
  try {
    for (let round = 0; round <= rounds; round += 1) {
      for (const { sample, operator, values } of sides) values.push(await sample(operator));
    }
  } finally {
    for (const { operator } of sides) operator.remove();
  }
  const [first = NaN, second = NaN] = sides.map(({ values }) => median(values.slice(1)));
  return { ours: first, theirs: second };
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
