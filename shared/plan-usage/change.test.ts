import { expect, test } from 'vitest';
import { readingAt, runOf } from '#fixtures/runs.ts';
import { changesOf } from './change.ts';
import { seriesOf } from './series.ts';

const run = runOf();
const ranges = (...readings) =>
  changesOf(run, readings).map(({ status, min_points, max_points }) => [
    status,
    min_points,
    max_points,
  ]);
const resetting = (time) => ({ resets_at: time && `2021-01-12T${time}:00.000Z` });

test.for([
  [12, 14, ['measured', 1, 3]],
  [12, 13, ['below_resolution', 0, 2]],
  [12, 12, ['below_resolution', 0, 1]],
  [12.1, 14.3, ['measured', 1.2, 3.2]],
  [12, 3, ['reset_crossed', null, null]],
  [null, 14, ['unreported', null, null]],
  [0, null, ['unreported', null, null]],
])('%s to %s is %j', ([before, after, range]) => {
  expect(ranges(readingAt(0, before), readingAt(2, after))).toEqual([range]);
});

test.for([
  ['18:59', '19:00', 'measured'],
  [null, '20:00', 'measured'],
  ['15:01', '20:01', 'reset_crossed'],
  ['15:01', null, 'reset_crossed'],
])('reset times %s and %s make a rise %s', ([before, after, status]) => {
  const [[found]] = ranges(readingAt(0, 1, resetting(before)), readingAt(2, 9, resetting(after)));
  expect(found).toBe(status);
});

test('the operator’s readings come first, and sources never mix', () => {
  const runtime = [
    readingAt(-1, 10, { source: 'runtime' }),
    readingAt(1, 20, { source: 'runtime' }),
  ];
  const [typed, pasted] = [readingAt(0, 12), readingAt(2, 14, { source: 'pasted' })];
  expect(ranges(...runtime, typed, pasted)).toEqual([['measured', 1, 3]]);
  expect(ranges(...runtime, typed)).toEqual([['measured', 9, 11]]);
  expect(ranges(typed, runtime[1])).toEqual([['unreported', null, null]]);
});

test('a later reading stands beside the first, with what casts doubt on it', () => {
  const readings = [readingAt(0, 12), readingAt(2, 12), readingAt(45, 15, { stale: true })];
  const changes = changesOf({ ...run, account_idle: false }, readings);
  expect(changes.map(({ caveats }) => caveats.map(({ code }) => code))).toEqual([
    ['stale_reading', 'long_gap', 'account_not_paused'],
    ['account_not_paused'],
  ]);
});

test('a plot leaves out an unknown figure, and takes a lagging source for no reset', () => {
  const readings = [
    readingAt(0, 30),
    readingAt(1, 20, { source: 'runtime' }),
    readingAt(2, null),
    readingAt(300, 4, { resets_at: null }),
  ];
  const [{ points, resets }] = seriesOf(readings);
  expect(points.map(({ percent }) => percent)).toEqual([30, 20, 4]);
  expect(resets).toEqual([Date.parse('2021-01-12T19:00Z')]);
});
