// Readings on the command line, as a script would give them.
import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';

const BEFORE = ['observe', '--phase', 'before', '--used', 'five_hour=12'];

test('a reading from before joins the next live run, and can still be corrected', async ({
  operator,
}) => {
  expect((await operator.cli(BEFORE)).stdout).toContain('Your next live run will use');
  const adapter = operator.script({});
  await operator.cli(['run', '--mode', 'live', '--credits', 'off', '--adapter', adapter]);
  await operator.cli(['observe', '--run', 'last', '--phase', 'after', '--used', 'five_hour=15']);
  const { stdout } = await operator.cli(['observe', '--replace', '1', '--used', 'five_hour=13']);
  expect(stdout).toContain('between 1 and 3 points');
});

test('a live watch takes the reading too', async ({ operator }) => {
  await operator.cli(BEFORE);
  const { report } = await operator.watch(['true'], '--mode', 'live');
  expect(report.plan_usage.readings).toMatchObject([{ id: 1, phase: 'before', run: report.id }]);
});

test('a reading that is too old for the next run says so', async ({ operator }) => {
  const { stdout, exitCode } = await operator.cli([...BEFORE, '--at', '2021-01-12T15:00Z']);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('No run will use this reading')]);
});

test('a reading from after needs its run', async ({ operator }) => {
  const { stderr, exitCode } = await operator.cli(['observe', '--phase', 'after']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('Add --run last')]);
});

test('rows that were left out are named, and never stored or exported', async ({ operator }) => {
  const paste = 'Current session 5% used\nBramblewick\nResets Fri 9 AM\n40% used';
  const { stdout, stderr } = await operator.cli(['observe', '--json'], paste);
  expect(stderr).toContain('“Bramblewick”');
  expect(JSON.parse(stdout).windows).toHaveLength(1);
  expect(stdout + operator.stored()).not.toMatch(/bramblewick/i);
});
