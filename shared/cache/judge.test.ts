import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { usage } from '#fixtures/messages.ts';
import { conversationOf } from '#fixtures/runs.ts';

const forAnHour = (counters) => ({
  ...counters,
  cache_creation: {
    ephemeral_1h_input_tokens: counters.cache_creation_input_tokens,
    ephemeral_5m_input_tokens: 0,
  },
});
const forMinutes = (counters) => ({
  ...counters,
  cache_creation: {
    ephemeral_1h_input_tokens: 0,
    ephemeral_5m_input_tokens: counters.cache_creation_input_tokens,
  },
});
const FIRST = forAnHour(usage(2, 20_000, 0));
const kinds = ({ findings }) =>
  findings
    .filter(({ kind }) => kind !== 'short_lifetime')
    .map(({ kind, tokens }) => `${kind} ${tokens}`);

test.for([
  ['all of it', usage(2, 50, 20_000), 'passed', []],
  ['all but one token', usage(2, 51, 19_999), 'failed', ['miss 1']],
  ['91%, behind a long system prompt', usage(2, 1850, 18_200), 'failed', ['miss 1800']],
  ['an unreported count', usage(2, 50, null), 'inconclusive', []],
])('a request that reads %s', ([, second, verdict, findings]) => {
  const report = conversationOf([FIRST, second]);
  expect([report.verdict, kinds(report)]).toEqual([verdict, findings]);
});

test('a loss after the lifetime is expired, and no failure', () => {
  const report = conversationOf([FIRST, usage(2, 20_050, 0)], { gaps: [3660] });
  expect([report.verdict, report.model_requests[1].outcome, kinds(report)]).toEqual([
    'inconclusive',
    'excused',
    ['expired 20000'],
  ]);
});

test('only the part whose own lifetime ran out is expired', () => {
  const report = conversationOf([FIRST, forMinutes(usage(2, 3000, 20_000)), usage(2, 23_050, 0)], {
    gaps: [1, 400],
  });
  expect([report.verdict, kinds(report)]).toEqual(['failed', ['miss 20000', 'expired 3000']]);
});

test('a history that is sent uncached twice fails, although every read is whole', () => {
  const report = conversationOf([FIRST, usage(9000, 0, 20_000), usage(18_000, 0, 20_000)]);
  expect([report.reason.code, kinds(report)]).toEqual(['history_uncached', ['uncached 27000']]);
});

test('the findings hold exactly the tokens that the requests lost', async () => {
  const counters = fc
    .tuple(fc.integer({ min: 1, max: 9000 }), fc.nat(9000))
    .map(([written, read]) => forAnHour(usage(2, written, read)));
  await fc.assert(
    fc.property(
      fc.array(counters, { minLength: 2, maxLength: 8 }),
      fc.array(fc.nat(5000)),
      (usages, gaps) => {
        const { findings, model_requests } = conversationOf(usages, { gaps });
        const sum = (counts) => counts.reduce((a, b) => a + (b ?? 0), 0);
        expect(sum(findings.map(({ tokens }) => tokens))).toBe(
          sum(model_requests.map(({ lost_tokens }) => lost_tokens)),
        );
      },
    ),
  );
});
