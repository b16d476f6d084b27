import { expect, test } from 'vitest';
import { usage } from '#fixtures/messages.ts';
import { conversationOf, reportOf } from '#fixtures/runs.ts';
import { costOf, describeListPrice, formatRequests, keyFigures } from './key-figures.ts';

const valuesOf = (report) => keyFigures(report)?.figures.map(({ value }) => value);
const PARTIAL_HIT = [usage(2, 10_000, 0), usage(2, 7_000, 4_000)];

test('the three cases open with their one hit, and the case with caching off loses nothing', () => {
  expect(valuesOf(reportOf())).toEqual(['1 of 1', '0', '100%', '3']);
});

test.for([
  [1, '0 of 1'],
  [0.2, '1 of 1'],
])(
  'with a least reuse of %d, a partial read is %s and still shows its loss',
  ([min_reuse, hits]) => {
    expect(valuesOf(conversationOf(PARTIAL_HIT, { min_reuse }))).toEqual([
      hits,
      '6,000',
      '40%',
      '2',
    ]);
  },
);

test('an unreported read gives no figures, and not a loss of 0', () => {
  expect(keyFigures(conversationOf([usage(2, 10_000, 0), usage(2, 100, null)]))).toBeNull();
});

test('a price that leaves out tokens is only a bound, and a free run has none', () => {
  const report = reportOf();
  const priceOf = (changed) => describeListPrice(costOf({ ...report, ...changed }));
  expect(priceOf({})).toMatch(/^\$0\.\d\d$/);
  expect(priceOf({ warnings: [{ code: 'unseen_tokens', message: '' }] })).toMatch(/^at least \$/);
  expect(priceOf({ mode: 'rehearsal' })).toBeNull();
});

test('a request that may have arrived makes the count a range', () => {
  const spending = { agreed: 3, sent: 0, unconfirmed: 1 };
  expect(formatRequests(costOf({ ...reportOf(), spending }))).toBe('0 to 1');
});
