import { equal } from 'node:assert/strict';
import { appendFileSync, existsSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Simulator } from '#engine/simulator/server.ts';
import { watchResponder } from '#engine/sources/watch/responder.ts';
import { SessionFile, toLines } from '#fixtures/logs.ts';
import { claudeTurn, usage } from '#fixtures/messages.ts';
import { ADAPTER, Operator, REBUILDER } from '#fixtures/operator.ts';
import { traceOf } from '#fixtures/runs.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { breachOf } from '#shared/spending/gate.ts';
import { inTurn, timed, usageOf, type Ratio, type Sample } from './measure.ts';

const MB = 1e6;
const TIMED_EVENTS = 3_000;
const TEN_QUERIES = JSON.stringify({ queries: 10, history: 'resume' });

/** The same client with no console, on a simulator of its own. */
async function alone(operator: Operator): Promise<number> {
  const simulator = new Simulator({ respond: watchResponder([]) });
  const { PATH } = operator.env;
  Object.assign(operator.env, {
    PATH: `${dirname(ADAPTER)}:${PATH}`,
    ANTHROPIC_BASE_URL: await simulator.listen(),
    NO_PROXY: '127.0.0.1',
    _CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL: '1',
    ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
  });
  const ms = await timed(async () =>
    equal((await operator.start('node', [REBUILDER, TEN_QUERIES])).exitCode, 0),
  );
  simulator.close();
  return ms;
}

export async function* watchOverhead(): AsyncGenerator<Ratio> {
  const watched: Sample = (operator) =>
    timed(async () => equal((await operator.watch(['node', REBUILDER, TEN_QUERIES])).exitCode, 0));
  yield* [
    {
      work: 'Watching ten queries',
      against: 'the client alone',
      unit: 'ms',

      ...(await inTurn(5, watched, alone)),
    },
  ];
}

export async function* longWatch(): AsyncGenerator<Ratio> {
  const kilobytes: number[] = [];
  const watching =
    (side: number, queries: number): Sample =>
    async (operator) => {
      rmSync(operator.dataDir, { recursive: true, force: true });
      const habits = { queries, questions: 100, history: 'none' };
      const ms = await timed(async () =>
        equal((await operator.watch(habits)).report.model_requests.length, queries * 100),
      );
      kilobytes[side] = statSync(join(operator.dataDir, 'store.sqlite')).size / 1000;
      return ms;
    };
  const time = await inTurn(1, watching(0, 20), watching(1, 2));
  const [ours = NaN, theirs = NaN] = kilobytes;
  const against = '200 requests';
  yield* [
    { work: 'Time for a watch of 2,000 requests', against, unit: 'ms', target: 10, ...time },
    { work: 'Store size after it', against, unit: 'kB', target: 10, ours, theirs },
  ];
}

/** What a live watch does with each event, at the end of a trace of this many requests. */
function microsecondsPerEvent(requests: number): Sample {
  const trace = traceOf(Array.from({ length: requests }, () => claudeTurn(usage(2, 100, 900))));
  const rules = { credits: 'off' as const, setAside: [], limit: requests, isOnePerPrompt: false };
  return async () => {
    const ledger = Ledger.of([{ type: 'simulating', at: 0 }, ...trace.slice(0, -TIMED_EVENTS)]);
    const ms = await timed(async () => {
      for (const event of trace.slice(-TIMED_EVENTS)) {
        ledger.add(event);
        for (const connection of ledger.connections) breachOf(rules, ledger, connection);
      }
    });
    return (1000 * ms) / TIMED_EVENTS;
  };
}

export async function* longTrace(): AsyncGenerator<Ratio> {
  const medians = await inTurn(9, microsecondsPerEvent(10_000), microsecondsPerEvent(1_000));
  const work = 'Counting and checking one event after 10,000 requests';
  yield* [{ work, against: '1,000 requests', unit: 'µs', target: 2, ...medians }];
}

/** Each turn has a tool result's worth of text, so 100 MB hold about 20,000 requests. */
function sessionFile(operator: Operator, megabytes: number): string {
  const path = join(operator.home, 'session.jsonl');
  while (!existsSync(path) || statSync(path).size < megabytes * MB) {
    appendFileSync(path, toLines(new SessionFile().grow(200, 'jam '.repeat(900)).lines));
  }
  return path;
}

export async function* largeImport(): AsyncGenerator<Ratio> {
  let peak = 0;
  const importing =
    (megabytes: number): Sample =>
    (operator) => {
      const args = ['import', '--json', sessionFile(operator, megabytes)];
      return timed(async () => {
        const { maxRSS } = await usageOf(operator, args, 1);
        peak = Math.max(peak, (maxRSS * 1024) / MB);
      });
    };
  const time = await inTurn(3, importing(100), importing(10));
  yield* [
    {
      work: 'Time to import a 100 MB session file',
      against: '10 MB',
      unit: 'ms',
      target: 10,
      ...time,
    },
    {
      work: 'Peak memory for it',
      against: 'the limit',
      unit: 'MB',
      target: 1,
      ours: peak,
      theirs: 200,
    },
  ];
}
