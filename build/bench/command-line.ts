import { equal } from 'node:assert/strict';
import type { Operator } from '#fixtures/operator.ts';
import { requestBody } from '#fixtures/threads.ts';
import { bareRun, tunedRun } from './bare-run.ts';
import { inTurn, timed, usageOf, type Ratio } from './measure.ts';

/** A side that stops early would look fast. */
async function timeThreeRequests(
  { standIn }: Operator,
  run: () => Promise<unknown>,
): Promise<number> {
  const before = standIn.requests.length;
  const ms = await timed(run);
  equal(standIn.requests.length - before, 3);
  return ms;
}

export async function* liveRun(): AsyncGenerator<Ratio> {
  const baselines = [
    { against: 'a bare script', run: bareRun, target: 0.75 },
    { against: 'a tuned script', run: tunedRun },
  ];
  for (const { run, ...baseline } of baselines) {
    const medians = await inTurn(
      9,
      (operator) =>
        timeThreeRequests(operator, () => operator.cli(['run', '--mode=live', '--credits=off'])),
      (operator) => timeThreeRequests(operator, () => run(operator)),
    );
    yield { work: 'A live-mode run on the stand-in', unit: 'ms', ...baseline, ...medians };
  }
}

function usageFor(operator: Operator, size: number): Promise<NodeJS.ResourceUsage> {
  return usageOf(operator, [
    'run',
    '--mode=rehearsal',
    '--thread',
    operator.write('thread.json', requestBody(size)),
  ]);
}

export async function* longThread(): AsyncGenerator<Ratio> {
  const aspects = [
    {
      name: 'CPU time',
      unit: 'ms',
      of: (usage: NodeJS.ResourceUsage) => (usage.userCPUTime + usage.systemCPUTime) / 1000,
    },
    { name: 'Peak memory', unit: 'MB', of: (usage: NodeJS.ResourceUsage) => usage.maxRSS / 1024 },
  ];
  for (const { name, unit, of } of aspects) {
    const medians = await inTurn(
      3,
      (operator) => usageFor(operator, 100).then(of),
      (operator) => usageFor(operator, 10).then(of),
    );
    const work = `${name} for a thread with 100 tools and a 1 MB result`;
    yield { work, against: 'a tenth of it', unit, target: 10, ...medians };
  }
}
