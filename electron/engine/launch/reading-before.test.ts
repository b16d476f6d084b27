import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { MINUTE } from '#shared/base/time.ts';
import { localClock } from '#shared/plan-usage/reset-time.ts';
import { parseTyped } from '#shared/plan-usage/typed.ts';
import { deleteReading, deleteRun, saveReading } from '../history/history.ts';

async function save({ context }, used, minutesAgo = 0, destination = { phase: 'before' }) {
  const clock = localClock(new Date(Date.now() - minutesAgo * MINUTE));
  const reading = parseTyped([{ id: 'five_hour', used: String(used) }], clock);
  return (await saveReading(context, reading, destination)).saved;
}

const send = (operator, input) => operator.run({}, { adapter: operator.script({}), ...input });
const block = (operator, input) => operator.run({ credits: null }, input);
const own = ({ plan_usage }) =>
  plan_usage.readings
    .filter(({ source }) => source === 'typed')
    .map(({ phase, windows }) => `${phase} ${windows[0].used_percent}`);

test('the newest waiting reading goes to the next live run, and to no other', async ({
  operator,
}) => {
  await save(operator, 11, 29);
  await save(operator, 12, 28);
  expect(own(await operator.run({ mode: 'replay' }))).toEqual([]);
  expect(own(await send(operator))).toEqual(['before 12']);
  expect(own(await send(operator))).toEqual([]);
});

test('a reading that was superseded does not come back when the run is deleted', async ({
  operator,
}) => {
  await save(operator, 10, 2);
  await save(operator, 12, 1);
  deleteRun(operator.context, (await send(operator)).id);
  expect(own(await send(operator))).toEqual([]);
});

test('a reading that is too old, or was not kept for a run, stays by itself', async ({
  operator,
}) => {
  await save(operator, 11, 31);
  await save(operator, 12, 0, null);
  expect(own(await block(operator))).toEqual([]);
  expect(operator.context.store.readings.between('')).toHaveLength(2);
});

test('a run that sent nothing does not use the reading up', async ({ operator }) => {
  await save(operator, 12);
  const blocked = await block(operator);
  expect([own(blocked), own(await send(operator))]).toEqual([['before 12'], ['before 12']]);
  deleteRun(operator.context, blocked.id);
  expect(own(await block(operator))).toEqual([]);
});

test('a chosen reading outlives a blocked run, and goes with a run that used it', async ({
  operator,
}) => {
  const { context } = operator;
  const { id: readingId } = await save(operator, 12, 45, null);
  deleteRun(context, (await block(operator, { readingId })).id);
  const report = await send(operator, { readingId });
  expect([report.verdict, own(report)]).toEqual(['passed', ['before 12']]);
  deleteRun(context, report.id);
  expect(context.store.readings.between('')).toEqual([]);
});

test('a run goes on without a reading that was deleted', async ({ operator }) => {
  const { id: readingId } = await save(operator, 12);
  deleteReading(operator.context, readingId);
  expect(await send(operator, { readingId })).toMatchObject({
    verdict: 'passed',
    plan_usage: { skipped: true },
  });
});
