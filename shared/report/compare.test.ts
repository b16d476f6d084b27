import { expect, test } from 'vitest';
import { GOOD, claudeTurn, failure, messageStart, usage } from '#fixtures/messages.ts';
import { GOOD_TURNS, reportOf } from '#fixtures/runs.ts';
import { compareReports, differencesInKind } from './compare.ts';

const good = reportOf();
const withCase = (index, counters) => reportOf(GOOD_TURNS.with(index, claudeTurn(counters)));
const ofSize = (tokens) =>
  reportOf(
    [usage(2, tokens, 0), usage(2, 0, tokens), usage(tokens + 2, 0, 0)].map((one) =>
      claudeTurn(one),
    ),
  );
const writing = (tier) => withCase(0, { ...GOOD.initial, cache_creation: { [tier]: 8891 } });

test('a prompt that is a little larger is the same', () => {
  expect(compareReports(good, ofSize(8950)).result).toBe('same');
});

const stoppingAt = (...turns) => reportOf(turns.map((one) => claudeTurn(one)));
const reusing = (lowest) => ({ ...good, reuse: { ...good.reuse, lowest } });
const losing = (extra_written_tokens, lost_read_tokens) => ({
  ...good,
  continuation: { extra_written_tokens, lost_read_tokens },
});

test.for([
  [1, 0.98, 'same'],
  [0.95, 0.93, 'same'],
  [1, 0.979, 'regressed'],
])('reuse of %d and then %d is %s', ([before, after, result]) => {
  expect(compareReports(reusing(before), reusing(after)).result).toBe(result);
});

test.for([
  [9781, 'regressed'],
  [9780, 'same'],
])('a prompt of %i written tokens against 8,891 is %s', ([tokens, result]) => {
  expect(compareReports(good, ofSize(tokens)).result).toBe(result);
});

test('a regression outweighs a gain', () => {
  const { result, rows } = compareReports(ofSize(12_000), reusing(0.95));
  expect(rows.map(({ trend }) => trend)).toContain('better');
  expect(result).toBe('regressed');
});

test('an alias is the model that answered to it', () => {
  expect(compareReports(good, { ...good, model: 'opus' }).result).toBe('same');
});

test('two clients are not compared', () => {
  const watching = (name) => ({ ...good, kind: 'watch', client: { name } });
  expect(differencesInKind(watching('acpx'), watching('jp'))).toEqual(['The clients differ.']);
});

test('two failures of one case for different reasons are not the same', () => {
  const [answer, model] = [
    claudeTurn(GOOD.initial, 'No'),
    claudeTurn(GOOD.initial, 'INV-1042', 'claude-x'),
  ];
  expect(compareReports(reportOf([answer]), reportOf([model])).result).toBe('not_comparable');
  expect(compareReports(reportOf([answer]), reportOf([answer])).result).toBe('same');
});

test.for([
  ['Verdict', good, withCase(1, GOOD.initial)],
  ['Verdict', stoppingAt(GOOD.initial, usage(2, 4891, 4000)), stoppingAt(GOOD.off)],
  ['Requests', good, reportOf([[messageStart(GOOD.initial, { id: 'b' }), ...GOOD_TURNS[0]]])],
  ['Extra tokens written by reconstruction', losing(0, 0), losing(3752, 0)],
  ['Cached tokens lost by reconstruction', losing(0, 0), losing(0, 3778)],
  ['Reuse', good, withCase(1, usage(2, 500, 8391))],
  ['Prompt tokens', good, ofSize(12_000)],
  ['Counters reported', good, withCase(2, usage(8893, null, null))],
  ['Cache lifetime', writing('ephemeral_1h_input_tokens'), writing('ephemeral_5m_input_tokens')],
])('%s can regress, and the other way round is better', ([aspect, baseline, run]) => {
  const { result, rows } = compareReports(baseline, run);
  expect([result, rows.find((row) => row.aspect === aspect).trend]).toEqual([
    'regressed',
    'regressed',
  ]);
  expect(compareReports(run, baseline).result).toBe('better');
});

test.for([
  ['The modes differ', { ...good, mode: 'rehearsal' }],
  ['The models differ', { ...good, model: 'claude-sonnet-5' }],
  ['The threads differ', { ...good, thread: { digest: 'another' } }],
  ['The kinds differ', { ...good, kind: 'watch' }],
  ['Only one has a growing', { ...good, options: { grow: 2 } }],
  ['says nothing about its version', reportOf([[failure('No', 'rate_limit')]])],
])('not comparable: %s', ([obstacle, run]) => {
  expect(compareReports(good, run)).toMatchObject({
    result: 'not_comparable',
    obstacles: [expect.stringContaining(obstacle)],
  });
});
