import { equal } from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { SessionFile, toLines } from '#fixtures/logs.ts';
import type { Operator } from '#fixtures/operator.ts';
import { requestBody } from '#fixtures/threads.ts';
import { FORMATS } from '#shared/report/formats.ts';
import { bareRun, tunedRun } from './bare-run.ts';
import { inTurn, timed, usageOf, type Ratio, type Sample } from './measure.ts';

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

/** Those that do nothing on an empty store are run. The others load their code and print their help. */
const STARTS = [
  ...['audit', 'list', 'readings', 'agents'].map((name) => [name]),
  ...['import', 'observe', 'check', 'run', 'watch', 'mend', 'probe', 'releases', 'relay'].map(
    (name) => [name, '--help'],
  ),
  ['--help'],
];

export async function* commandStart(): AsyncGenerator<Ratio> {
  const empty: Sample = (operator) => timed(() => operator.start('node', ['--eval', '0']));
  for (const args of STARTS) {
    const starting: Sample = (operator) =>
      timed(async () => equal((await operator.cli(args)).exitCode, 0));
    const medians = await inTurn(7, starting, empty);
    yield {
      work: `Starting \`${args.join(' ')}\``,
      against: 'Node.js alone',
      unit: 'ms',
      ...medians,
    };
  }
}

function onRunOf(requests: number, args: string[]): Sample {
  return async (operator) => {
    if (!existsSync(operator.dataDir)) {
      const sessions = Array.from(
        { length: requests / 200 },
        () => new SessionFile().grow(200).lines,
      );
      await operator.cli(['import', operator.write('run.jsonl', toLines(sessions.flat()))]);
    }
    return timed(async () => equal((await operator.cli(args)).stderr.includes('error'), false));
  };
}

export async function* largeRun(): AsyncGenerator<Ratio> {
  const exports = Object.keys(FORMATS).map((format) => ['export', 'last', '--format', format]);
  for (const args of [['show', 'last'], ...exports]) {
    const medians = await inTurn(3, onRunOf(50_000, args), onRunOf(5_000, args));
    const work = `\`${args.join(' ')}\` on 50,000 requests`;
    yield { work, against: '5,000 requests', unit: 'ms', target: 10, ...medians };
  }
}
