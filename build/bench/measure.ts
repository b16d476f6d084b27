import { equal } from 'node:assert/strict';
import { CLI, Operator } from '#fixtures/operator.ts';

export interface Medians {
  ours: number;
  theirs: number;
  /** The lowest and the highest ratio of any one round. */
  spread?: [number, number];
}

export interface Ratio extends Medians {
  work: string;
  against: string;
  unit: string;
  target?: number;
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
  const [first = [], second = []] = sides.map(({ values }) => values.slice(1));
  const ratios = first.map((value, round) => value / Number(second[round]));
  return {
    ours: median(first),
    theirs: median(second),
    spread: rounds > 1 ? [Math.min(...ratios), Math.max(...ratios)] : undefined,
  };
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const PRINT_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

/** The console's own process, with its simulator and without the adapter. */
export async function usageOf(
  operator: Operator,
  args: string[],
  expectedExit = 0,
): Promise<NodeJS.ResourceUsage> {
  const { exitCode, stderr } = await operator.start('node', [
    '--import',
    PRINT_USAGE,
    CLI,
    '--data-dir',
    operator.dataDir,
    ...args,
  ]);
  equal(exitCode, expectedExit);
  return JSON.parse(stderr.slice(stderr.lastIndexOf('{'))) as NodeJS.ResourceUsage;
}
