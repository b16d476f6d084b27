import { expect, test } from 'vitest';
import { GOOD, claudeTurn, failure, messageStart, usage } from '#fixtures/messages.ts';
import { GOOD_TURNS, conversationOf, reportOf } from '#fixtures/runs.ts';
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
  ['Extra tokens written by a rebuilt session', losing(0, 0), losing(3752, 0)],
  ['Cached tokens lost by a rebuilt session', losing(0, 0), losing(0, 3778)],
  ['Reuse', good, withCase(1, usage(2, 500, 8391))],
  ['Prompt tokens', good, ofSize(12_000)],
  ['Token counts reported', good, withCase(2, usage(8893, null, null))],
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
  ['used different threads', { ...good, thread: { digest: 'another' } }],
  ['are of different kinds', { ...good, kind: 'watch' }],
  ['Only one of the runs had a growing', { ...good, options: { grow: 2 } }],
  ['says nothing about the version', reportOf([[failure('No', 'rate_limit')]])],
])('not comparable: %s', ([obstacle, run]) => {
  expect(compareReports(good, run)).toMatchObject({
    result: 'not_comparable',
    obstacles: [expect.stringContaining(obstacle)],
  });
});

const watched = (reads, { titles = 0, ...options } = {}) =>
  conversationOf([usage(2, 5000, 0), ...reads.map((read) => usage(2, 5100 - read, read))], {
    titles,
    ...options,
  });

test('a fix that ends the misses is better although a title appeared, and that alone is a regression', () => {
  const [failing, mended] = [watched([954]), watched([5000], { titles: 1 })];
  expect([compareReports(failing, mended).result, compareReports(mended, failing).result]).toEqual([
    'better',
    'regressed',
  ]);
  expect(compareReports(watched([5000]), mended).result).toBe('regressed');
});

test('a stricter threshold is shown, and is no regression', () => {
  const [lenient, strict] = [watched([4800], { min_reuse: 0.9 }), watched([4800])];
  const { result, rows } = compareReports(lenient, strict);
  expect([lenient.verdict, strict.verdict, result]).toEqual(['passed', 'failed', 'same']);
  expect(rows).toContainEqual({
    aspect: 'Option min_reuse',
    baseline: '0.9',
    run: '1',
    trend: null,
  });
});

test('an upgrade that changes the default model is comparable, and names both', () => {
  const before = watched([954]);
  const after = { ...watched([5000]), model: 'claude-opus-5-5' };
  expect(compareReports(before, after).result).toBe('not_comparable');
  const { result, rows } = compareReports(before, {
    ...after,
    runtime: { ...after.runtime, claude_code: '2.1.341' },
  });
  expect([result, rows[1]]).toMatchObject([
    'better',
    { baseline: 'claude-opus-5', run: 'claude-opus-5-5' },
  ]);
});

test('the same miss in a shorter conversation is not better, nor worse in a longer one', () => {
  const rebuilding = (turns) =>
    conversationOf([
      usage(2, 6_000, 0),
      ...Array.from({ length: turns }, (_, turn) => usage(2, 2_000 * (turn + 2), 5_000)),
    ]);
  const [short, long] = [rebuilding(1), rebuilding(4)];
  const results = [compareReports(long, short), compareReports(short, long)];
  expect(results.map(({ result }) => result)).toEqual(['same', 'same']);
});
