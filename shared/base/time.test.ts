import { expect, onTestFinished, test, vi } from 'vitest';
import { parseTyped } from '../plan-usage/typed.ts';
import { formatLocal } from './time.ts';

test.for([
  ['UTC', '2021-03-28 03:30'],
  ['America/Los_Angeles', '2021-03-27 20:30'],
  ['Asia/Kathmandu', '2021-03-28 09:15'],
  // The clocks went forward that night.
  ['Europe/Berlin', '2021-03-28 05:30'],
])('a time in %s is shown as %s, which can be typed back in', ([zone, shown]) => {
  vi.stubEnv('TZ', zone);
  onTestFinished(vi.unstubAllEnvs);
  const time = '2021-03-28T03:30:00.000Z';
  expect(formatLocal(time)).toBe(shown);
  const clock = { now: new Date('2021-03-26T12:00Z'), zone };
  expect(parseTyped([{ id: 'seven_day', resets: shown }], clock).windows[0].resets_at).toBe(time);
});
