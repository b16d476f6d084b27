import { expect, test } from 'vitest';
import { GOOD, chunk, claudeTurn, endTurn, failure, usage } from '#fixtures/messages.ts';
import { GOOD_TURNS, reportOf, reportOn, runOf } from '#fixtures/runs.ts';
import { Ledger } from '../requests/ledger.ts';
import { judgeCases, mayStart } from './verdict.ts';

const endingIn = (index, turn) => [...GOOD_TURNS.slice(0, index), turn];
const codes = (notices) => notices.map(({ code }) => code);
const mayGoOn = ({ record, trace }, id) => mayStart(judgeCases(record, Ledger.of(trace)).cases, id);
const miss = claudeTurn(GOOD.initial);

test('the published good run passes without a warning', () => {
  expect(reportOf()).toMatchObject({ verdict: 'passed', reason: null, warnings: [] });
});

test.for([
  [0, usage(8893, 0, 0), 'failed', 'no_cache_write'],
  [0, usage(8893, null, 0), 'inconclusive', 'counters_unreported'],
  [1, usage(2, 8891, 0), 'failed', 'cache_miss'],
  [1, usage(2, 1, 8890), 'failed', 'low_reuse'],
  [1, usage(2, 0, null), 'inconclusive', 'counters_unreported'],
  [2, usage(2, 0, 8891), 'failed', 'cache_not_off'],
  [2, usage(2, 8891, null), 'failed', 'cache_not_off'],
  [2, usage(8893, 0, null), 'inconclusive', 'counters_unreported'],
  [2, usage(8893, null, null), 'inconclusive', 'counters_unreported'],
])('case %i with %j is %s: %s', ([index, counters, verdict, code]) => {
  const turns = endingIn(index, claudeTurn(counters));
  const report = reportOf(turns);
  expect(report).toMatchObject({ verdict, reason: { code } });
  expect(Object.values(report.cases[index].usage.requests)[0]).toMatchObject({
    ...counters,
    output_tokens: 7,
  });
  expect(mayGoOn(runOf(turns), 'off')).toBe(false);
});

test.for([
  [8002, 0.9, 'passed'],
  [8001, 0.9, 'failed'],
  [1, 0, 'passed'],
  [0, 0, 'failed'],
])('reading %i of 8,891 with a share of %d is %s', ([read, min_reuse, verdict]) => {
  const turns = GOOD_TURNS.with(1, claudeTurn(usage(2, 8891 - read, read)));
  expect(reportOf(turns, { min_reuse }).verdict).toBe(verdict);
});

test.for([
  ['wrong_answer', claudeTurn(GOOD.initial, 'INV-1041')],
  ['wrong_model', claudeTurn(GOOD.initial, 'INV-1042', 'claude-sonnet-4-5')],
  ['model_refused', miss.with(-1, endTurn({ stopReason: 'refusal' }))],
  ['max_tokens', miss.with(-1, endTurn({ stopReason: 'max_tokens' }))],
  ['server_error', miss.with(-1, failure('API Error: 529 Overloaded'))],
])('good counters do not save a turn from %s', ([code, turn]) => {
  expect(reportOf([turn]).reason.code).toBe(code);
});

test('an answer is kept when no usage arrives', () => {
  expect(reportOf([[chunk('INV-1042'), endTurn()]]).cases[0]).toMatchObject({
    status: 'inconclusive',
    answer: 'INV-1042',
  });
});

test('the lifetime and unequal totals warn, and decide nothing', () => {
  const short = { ...usage(9, 8891, 0), cache_creation: { ephemeral_5m_input_tokens: 8891 } };
  const report = reportOf(GOOD_TURNS.with(0, claudeTurn(short)));
  expect(report.verdict).toBe('passed');
  expect(codes(report.warnings)).toEqual(['five_minute_writes', 'prompt_totals_differ']);
});

test.for([
  [{}, 'cache_miss', 'miss', ['miss']],
  [{ at: Date.parse('2021-01-12T15:30:00.000Z') }, 'cache_miss', 'miss', ['miss']],
  [{ at: Date.parse('2021-01-12T16:01:00.000Z') }, 'cache_expired', 'excused', ['expired']],
  [{ local_date: 'the next day' }, 'date_changed', 'miss', ['miss']],
])('after a miss with %j, the case says %s and its request %s', ([facts, code, outcome, kinds]) => {
  const forAnHour = claudeTurn({
    ...GOOD.initial,
    cache_creation: { ephemeral_1h_input_tokens: 8891 },
  });
  const run = runOf([forAnHour, forAnHour]);
  Object.assign(
    run.trace.findLast(({ type }) => type === 'sent'),
    facts,
  );
  const { reason, model_requests, findings } = reportOn(run);
  expect([reason.code, model_requests[1].outcome, findings.map(({ kind }) => kind)]).toEqual([
    code,
    outcome,
    kinds,
  ]);
});

test('growing queries that miss are all counted, in the verdict and in the reuse', () => {
  const grown = [usage(2, 8000, 1000), usage(2, 8100, 1000)].map((one) => claudeTurn(one));
  const { reason, reuse } = reportOf([...GOOD_TURNS, ...grown], { grow: 2 });
  expect(reason.detail).toBe(
    '2 of 2 follow-up prompts missed the cache, and lost 15,891 cached tokens',
  );
  expect(reuse).toEqual({ lowest: 1 - 8000 / 9000, passed: 1, of: 3 });
});

test('repeats go on after a miss but not after a limit, which then is the verdict', () => {
  expect(mayGoOn(runOf(endingIn(1, miss), { repeat: 3 }), 'reconstructed')).toBe(true);
  const limited = runOf([...endingIn(1, miss), [failure('No', 'rate_limit')]], { repeat: 3 });
  expect(mayGoOn(limited, 'reconstructed')).toBe(false);
  expect(reportOn(limited).verdict).toBe('blocked');
});

test('a counter that is negative or not a number is flagged, and not counted', () => {
  const report = reportOf([claudeTurn(usage(-2, 8891, '0'))]);
  expect(report.cases[0].usage.requests['message-1']).toMatchObject(usage(null, 8891, null, 7));
  expect(report.warnings).toContainEqual({
    code: 'counter_invalid',
    message: expect.stringContaining('input_tokens, cache_read_input_tokens'),
  });
});

test('each case’s request is judged by the one rule, against what initial left', () => {
  expect(reportOf().model_requests).toMatchObject([
    {
      session: 'session-1',
      purpose: 'prompt',
      reusable_tokens: null,
      lost_tokens: null,
      cause: null,
    },
    { session: 'session-2', continues: 0, reusable_tokens: 8891, lost_tokens: 0, outcome: 'hit' },
    { session: 'session-3', continues: 0, lost_tokens: 8891 },
  ]);
});

test('a stored run keeps the pin and the options that it had', () => {
  const then = { pin: { adapter: '0.70.0', claude_code: '2.1.257' }, session_options: ['old'] };
  const report = reportOn(runOf(GOOD_TURNS, {}, then));
  expect(report).toMatchObject({ runtime: { pinned: false }, session_options: ['old'] });
  expect(report.warnings[0].message).toContain('adapter 0.70.0');
});
