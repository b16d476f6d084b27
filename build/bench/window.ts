import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT, type Operator } from '#fixtures/operator.ts';
import { readingAt, storeRun } from '#fixtures/runs.ts';
import { HOUR } from '#shared/base/time.ts';
import { whileRunning, type Launched } from '../../e2e/launch.ts';
import { Steps } from '../../e2e/steps.ts';
import { sessionFiles } from './audit.ts';
import { inTurn, type Ratio, type Sample } from './measure.ts';

const SETTLE_MS = 2_500;
const IDLE_MS = 5_000;
const EMPTY = 'an empty Electron window';

/** It has one word in it, since a blank page has no first paint to time. */
const EMPTY_WINDOW = `const { app, BrowserWindow } = require('electron');
app.whenReady().then(() => new BrowserWindow({ width: 1180, height: 780 }).loadURL('data:text/html,Empty'));`;

type Measure = (launched: Launched) => Promise<number>;

function inElectron(argumentsFor: (operator: Operator) => string[], measure: Measure): Sample {
  const binary = String(process.env.ELECTRON_BINARY);
  return (operator) =>
    whileRunning(operator, [binary, ...argumentsFor(operator)], measure, SETTLE_MS);
}

function inConsole(measure: Measure): Sample {
  return inElectron(({ dataDir }) => [ROOT, '--data-dir', dataDir], measure);
}

function inEmptyWindow(measure: Measure): Sample {
  return inElectron((operator) => [operator.write('empty.cjs', EMPTY_WINDOW)], measure);
}

async function untilFirstPaint({ page, startedAt }: Launched): Promise<number> {
  const paintedAt = await page.evaluate(
    () =>
      performance.timeOrigin +
      Number(performance.getEntriesByName('first-contentful-paint')[0]?.startTime),
  );
  return paintedAt - startedAt;
}

/** The home screen's recent results are the first thing that needs the store. */
async function untilHistory({ page, startedAt }: Launched): Promise<number> {
  const paintedAt = await page.evaluate(
    () =>
      new Promise<number>((resolve) => {
        new PerformanceObserver((list) =>
          resolve(performance.timeOrigin + Number(list.getEntries()[0]?.startTime)),
        ).observe({ type: 'element', buffered: true });
      }),
  );
  return paintedAt - startedAt;
}

export async function* launch(): AsyncGenerator<Ratio> {
  const medians = await inTurn(11, withRuns(1_000, untilHistory), inEmptyWindow(untilFirstPaint));
  const work = 'Launch until the last of 1,000 runs is listed';
  yield { work, against: EMPTY, unit: 'ms', ...medians };
}

/** The proportional set size, in which a page that processes share counts once. */
function megabytesOf(pid: number): number {
  const own = /^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1];
  const children =
    spawnSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' }).stdout.match(/\d+/g) ?? [];
  return children.map(Number).reduce((sum, child) => sum + megabytesOf(child), Number(own) / 1024);
}

async function whenIdle({ pid }: Launched): Promise<number> {
  await sleep(IDLE_MS);
  return megabytesOf(pid);
}

async function afterRun(launched: Launched): Promise<number> {
  const steps = new Steps(launched.page);
  await steps.start('Rehearsal');
  await steps.toReport();
  return whenIdle(launched);
}

export async function* memory(): AsyncGenerator<Ratio> {
  const medians = await inTurn(3, inConsole(afterRun), inEmptyWindow(whenIdle));
  yield* [
    { work: 'Memory when idle after a run', against: EMPTY, unit: 'MB', target: 1.5, ...medians },
  ];
}

/** From a click on History until the frame with the list. */
async function untilListed({ page }: Launched): Promise<number> {
  await new Steps(page).click('Agents');
  return page.evaluate(async () => {
    const start = performance.now();
    document.querySelector<HTMLElement>('.rail li:nth-child(3) button')?.click();
    while (!document.querySelector('.history tbody tr')) await new Promise(requestAnimationFrame);
    return performance.now() - start;
  });
}

function withRuns(count: number, measure: Measure): Sample {
  return (operator) => {
    const { runs, database } = operator.context.store;
    database.transaction(() => {
      for (let stored = runs.list({}).length; stored < count; stored += 1)
        storeRun(operator.context.store);
    });
    return inConsole(measure)(operator);
  };
}

export async function* history(): AsyncGenerator<Ratio> {
  const medians = await inTurn(5, withRuns(10_000, untilListed), withRuns(1_000, untilListed));
  yield* [
    {
      work: 'Showing a history of 10,000 runs',
      against: '1,000 runs',
      unit: 'ms',
      target: 2,
      ...medians,
    },
  ];
}

/** From a click on Month until the frame with its sums. */
async function untilMonthShown({ page }: Launched): Promise<number> {
  await new Steps(page).click('Plan usage');
  const allow = page.getByRole('button', { name: 'Read session files' });
  const totals = page.getByText(/requests wrote/).first();
  await allow.or(totals).waitFor();
  if (await allow.isVisible()) await allow.click();
  const week = await totals.innerText();
  const start = performance.now();
  await page.getByRole('radio', { name: 'Month' }).check();
  await totals.filter({ hasNotText: week }).waitFor();
  return performance.now() - start;
}

/** A month of session files that have been audited, and a reading every three hours. */
function withMonthOf(files: number): Sample {
  return async (operator) => {
    if (!existsSync(operator.dataDir)) {
      operator.env.CLAUDE_CONFIG_DIR = sessionFiles(operator.root, files, 29);
      await operator.cli(['audit', '--since=30d']);
      for (let hours = 0; hours < 30 * 24; hours += 3) {
        const taken_at = new Date(Date.now() - hours * HOUR).toISOString();
        const reading = { ...readingAt(0, hours % 100), taken_at };
        operator.context.store.readings.save({ ...reading, id: undefined, run: null, phase: null });
      }
    }
    return inConsole(untilMonthShown)(operator);
  };
}

export async function* planUsage(): AsyncGenerator<Ratio> {
  const medians = await inTurn(3, withMonthOf(500), withMonthOf(50));
  const work = 'Showing a month of 100,000 requests on Plan usage';
  yield* [{ work, against: '10,000 requests', unit: 'ms', target: 10, ...medians }];
}
