import { expect, test } from 'vitest';
import { START } from '#fixtures/runs.ts';
import { parseTyped } from './typed.ts';

const parse = (used, resets = '', now = START, zone = 'UTC') =>
  parseTyped([{ id: 'seven_day', used, resets }], { now: new Date(now), zone }).windows[0];

test.for([
  ['28', 28],
  [' 28 % ', 28],
  ['28,5', 28.5],
  ['２８％', 28],
  ['0', 0],
  ['<1%', 0],
  ['', null],
])('%j is %s', ([used, percent]) => {
  expect(parse(used, 'in 1 hr').used_percent).toBe(percent);
});

test.for([
  ['in 3 hr 12 min', '2021-01-12T18:12'],
  ['in 3 hr 12', '2021-01-12T18:12'],
  ['3h12', '2021-01-12T18:12'],
  ['3h12m', '2021-01-12T18:12'],
  ['In half an hour', '2021-01-12T15:30'],
  ['half an hour', '2021-01-12T15:30'],
  ['in a half-hour', '2021-01-12T15:30'],
  ['in an hour', '2021-01-12T16:00'],
  ['in an hour and a half', '2021-01-12T16:30'],
  ['in one and a half hours', '2021-01-12T16:30'],
  ['in 2 hours and a quarter', '2021-01-12T17:15'],
  ['in a quarter of an hour', '2021-01-12T15:15'],
  ['in three quarters of an hour', '2021-01-12T15:45'],
  ['in two hours and twenty-five minutes', '2021-01-12T17:25'],
  ['in about forty minutes', '2021-01-12T15:40'],
  ['in a day and a half', '2021-01-14T03:00'],
  ['in a week', '2021-01-19T15:00'],
  ['Resets in 2 days', '2021-01-14T15:00'],
  ['Thu 9:00 AM', '2021-01-14T09:00'],
  ['tue 9am', '2021-01-19T09:00'],
  ['14:00', '2021-01-13T14:00'],
  ['Jan 14, 2021, 10:30 AM', '2021-01-14T10:30'],
  ['2021-01-14T10:30+02:00', '2021-01-14T08:30'],
])('%j is %s', ([resets, time]) => {
  expect(parse('', resets).resets_at).toBe(`${time}:00.000Z`);
});

test('a reset can lie past a change of the clocks, or in the next year', () => {
  expect(parse('', 'Mon 9:00 AM', '2021-03-26T12:00Z', 'Europe/Berlin').resets_at).toBe(
    '2021-03-29T07:00:00.000Z',
  );
  expect(parse('', 'Jan 2, 9am', '2021-12-30T12:00Z').resets_at).toBe('2022-01-02T09:00:00.000Z');
});

test.for([
  ['101', '', '“101” is not a percentage'],
  ['-1', '', '“-1” is not a percentage'],
  ['28', 'soon', 'Week, all models: “soon” is not a time'],
  ['28', 'Jan 11, 2021, 9am', 'is in the past'],
  ['28', 'in 9 days', 'is too far away'],
  ['28', 'in a few hours', 'is not a time'],
  ['28', 'in a third of an hour', 'is not a time'],
  ['', '', 'at least one limit'],
])('%j with %j is refused', ([used, resets, message]) => {
  expect(() => parse(used, resets)).toThrow(message);
});

test('a duration that is typed as a time of day is not taken for a reset that has passed', () => {
  const typed = [{ id: 'five_hour', used: '12', resets: '3:12' }];
  expect(() => parseTyped(typed, { now: new Date(START), zone: 'UTC' })).toThrow('is in the past');
});

test('a correction keeps the mark of an old display, and a past reset that was not touched', () => {
  const window = { id: 'five_hour', used_percent: 21, resets_at: '2021-01-12T13:00:30.000Z' };
  const clock = { now: new Date(START), zone: 'UTC' };
  const old = { windows: [window], stale: true };
  expect(parseTyped([{ id: 'five_hour', used: '12' }], clock, old)).toMatchObject({
    windows: [{ ...window, used_percent: 12 }],
    stale: true,
  });
});
