import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { START, readingAt, runOf } from '#fixtures/runs.ts';
import { changesOf } from './change.ts';
import { seriesOf } from './series.ts';

const run = runOf().record;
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

const untimed = (id, hours, used_percent, fields) =>
  readingAt(hours * 60, null, { windows: [{ id, used_percent, resets_at: null }], ...fields });

test.for([
  ['five_hour', 12, 26, 20, 'reset_crossed'],
  ['five_hour', 0, 22, 23, 'reset_crossed'],
  ['five_hour', 12, 4, 20, 'measured'],
  ['seven_day', 40, 9 * 24, 45, 'reset_crossed'],
  ['seven_day', 40, 26, 45, 'measured'],
])('%s at %i, and %i hours later at %i, is %s', ([id, before, hours, after, status]) => {
  expect(ranges(untimed(id, 0, before), untimed(id, hours, after))[0][0]).toBe(status);
});

test('a fall between two later readings is a reset for the second of them', () => {
  expect(ranges(readingAt(0, 12), readingAt(2, 50), readingAt(4, 20))).toEqual([
    ['reset_crossed', null, null],
    ['measured', 37, 39],
  ]);
});

test.for([
  ['another source announced it', [readingAt(-1, 9, { source: 'runtime', ...resetting('15:30') })]],
  ['a reading outside the run fell', [untimed('five_hour', 0.5, 3)]],
])('a reset counts when %s', ([, others]) => {
  const own = [untimed('five_hour', 0, 12), untimed('five_hour', 1, 20)];
  expect(changesOf(run, own, others)[0].status).toBe('reset_crossed');
});

test('a later window that began after the first reading proves a reset', () => {
  const after = readingAt(180, 20, resetting('22:30'));
  expect(ranges(untimed('five_hour', 0, 12), after)[0][0]).toBe('reset_crossed');
});

test('a reset that three sources show is marked once', () => {
  const readings = ['typed', 'runtime', 'rate_limit_event'].flatMap((source, lag) => [
    readingAt(lag, 80, { source, ...resetting(lag ? `18:5${lag}` : null) }),
    readingAt(260 + lag * 7, 2, { source, resets_at: null }),
  ]);
  expect(seriesOf(readings)[0].resets).toHaveLength(1);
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

test('readings that are no neighbours prove a reset', () => {
  const readings = [
    readingAt(0, 12, resetting('18:00')),
    readingAt(1, 15, { phase: 'during' }),
    readingAt(2, 25, { ...resetting('20:02'), phase: 'during' }),
    readingAt(3, 30),
  ];
  expect(ranges(...readings)).toEqual([['reset_crossed', null, null]]);
});

test('a reset that was announced just before the run counts', () => {
  const [{ status }] = changesOf(
    run,
    [readingAt(0, 12), readingAt(20, 30)],
    [readingAt(-5, 11, resetting('15:10'))],
  );
  expect(status).toBe('reset_crossed');
});

test('whatever the readings, no change is measured across a reset that the plot draws, and a reset that never was stops none', async () => {
  const reading = fc.record({
    gap: fc.integer({ min: 1, max: 40 }),
    rise: fc.nat(9),
    showsReset: fc.boolean(),
  });
  await fc.assert(
    fc.property(
      fc.array(reading, { minLength: 2, maxLength: 7 }),
      fc.integer({ min: 1, max: 299 }),
      fc.nat(),
      (steps, reset, pick) => {
        let [minute, percent] = [0, 0];
        const all = steps.map(({ gap, rise, showsReset }) => {
          percent = (minute < reset && minute + gap >= reset ? 0 : percent) + rise;
          minute += gap;
          const due = Date.parse(START) + 60_000 * (minute < reset ? reset : reset + 300);
          return readingAt(minute, percent, {
            resets_at: showsReset ? new Date(due).toISOString() : null,
            phase: 'during',
          });
        });
        const [before, after] = [
          { ...all[pick % (all.length - 1)], phase: 'before' },
          { ...all.at(-1), phase: 'after' },
        ];
        const isCrossed = changesOf(run, [before, after], all)[0].status === 'reset_crossed';
        const isDrawn = seriesOf(all)[0].resets.some((time) => time > Date.parse(before.taken_at));
        expect(isDrawn && !isCrossed).toBe(false);
        expect(isCrossed && minute < reset).toBe(false);
      },
    ),
  );
});
