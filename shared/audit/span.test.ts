import { expect, test } from 'vitest';
import { DAY } from '../base/time.ts';
import { ALL_TIME, parseSpan } from './span.ts';

const NOW = Date.UTC(2026, 5, 15);

test.for(['yesterday-ish', '2026-02-30', '3/4', '7', '2999-01-01', ''])(
  '--since %j is refused',
  (since) => {
    expect(() => parseSpan({ since }, true, NOW)).toThrow('Write it like');
  },
);

test.for(['all', '2026-02-30', ''])('--until %j is refused', (until) => {
  expect(() => parseSpan({ until }, true, NOW)).toThrow('Write it like');
});

test('a span that ends where it starts is refused with the reason', () => {
  expect(() => parseSpan({ since: '2026-06-01', until: '2026-06-01' }, true, NOW)).toThrow(
    'exclusive',
  );
});

test('with no start, a span is the week before its end, or for a path all before it', () => {
  expect([
    parseSpan({}, true, NOW),
    parseSpan({ until: '30d' }, true, NOW),
    parseSpan({ until: '2026-07-01T00:00Z' }, true, NOW),
    parseSpan({ until: ' Now' }, false, NOW),
  ]).toEqual([
    { from: NOW - 7 * DAY, to: ALL_TIME.to },
    { from: NOW - 37 * DAY, to: NOW - 30 * DAY },
    { from: NOW - 7 * DAY, to: Date.UTC(2026, 6) },
    { from: 0, to: NOW },
  ]);
});

test.for([
  ['today', new Date(NOW).setHours(0, 0, 0, 0)],
  ['Yesterday', new Date(NOW - DAY).setHours(0, 0, 0, 0)],
  ['90 minutes ago', NOW - 90 * 60_000],
  ['2026-6-1', new Date(2026, 5, 1).getTime()],
  ['2026-6-1 9:05', new Date(2026, 5, 1, 9, 5).getTime()],
])('--since %j is understood', ([since, from]) => {
  expect(parseSpan({ since }, true, NOW).from).toBe(from);
});
