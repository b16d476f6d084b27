// What an audit makes of its sums: prices, savings, each finding's history, spans and folders.
import { mkdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { SessionFile, toLines } from '#fixtures/logs.ts';
import { usage } from '#fixtures/messages.ts';
import { test } from '#fixtures/test.ts';
import { DAY, HOUR, MINUTE } from '#shared/base/time.ts';

// On Opus 5, a million tokens cost $0.50 to read, $6.25 or $10 to write, and $25 as output.
// Each answer has 7 tokens.
const counters = (written, read, lifetime = '1h') => ({
  ...usage(0, written, read, 7),
  cache_creation: {
    ephemeral_5m_input_tokens: 0,
    ephemeral_1h_input_tokens: 0,
    [`ephemeral_${lifetime}_input_tokens`]: written,
  },
});
const session = (ago, common) =>
  new SessionFile(Date.now() - ago, { cwd: '/srv/pantry', entrypoint: 'cli', ...common });
const keep = (operator, name, { lines }, folder = '.claude') =>
  operator.write(`${folder}/projects/pantry/${name}.jsonl`, toLines(lines));
const audit = async (operator, ...args) =>
  JSON.parse((await operator.cli(['audit', '--json', ...args])).stdout);
const withModel = (file, model) => ({
  lines: file.lines.map((line) =>
    line.message?.model ? { ...line, message: { ...line.message, model } } : line,
  ),
});

test('the cost is split by what was paid for, and the first lines say what to do', async ({
  operator,
}) => {
  const long = session(DAY)
    .turn(counters(300_000, 0))
    .turn(counters(1_000, 300_000))
    .wait(90)
    .turn(counters(301_000, 0));
  keep(operator, 'long', long);
  keep(operator, 'short', session(HOUR).turn(counters(50_000, 0)).turn(counters(10_000, 40_000)));
  keep(operator, 'unknown', withModel(session(HOUR).turn(counters(9_000, 0)), 'claude-nova-1'));

  const { totals, split, savings, findings, models } = await audit(operator);
  expect(totals).toMatchObject({ requests: 6, cost_usd: 6.790875, unpriced_requests: 1 });
  expect(split).toEqual({
    reads: 0.17,
    new_input: 3.6655,
    output: 0.000875,
    misses: 0.095,
    expiries: 2.8595,
  });
  expect(findings.map(({ kind, cost_usd }) => [kind, cost_usd])).toEqual([
    ['expired', 2.8595],
    ['miss', 0.095],
  ]);
  // Nothing shows why the short one missed, so there is nothing to offer for that.
  expect(savings.map(({ name, cost_usd }) => [name, cost_usd])).toEqual([
    ['expired', 2.8595],
    ['shorter_context', 0.1],
  ]);
  expect(models.find(({ name }) => name === 'claude-nova-1').cost_usd).toBeNull();

  const { stdout } = await operator.cli(['audit']);
  expect(stdout.split('\n').slice(0, 15).join('\n')).toMatch(
    /^\$6\.79 at API list price[^]*1 request had no list price[^]*Expired during pauses +\$2\.86 +42%[^]*start a new conversation[^]*\/compact/,
  );
  expect(stdout).toMatch(/Repeat the steps of the session “pantry, \d{4}/);
  expect(stdout).not.toContain('By day');
});

test.for([
  [1_000, 0.19625, 'Set ENABLE_PROMPT_CACHING_1H=1'],
  [200_000, null, 'So there is nothing to change.'],
])(
  'a one-hour lifetime is offered only if it keeps more than it adds, with %i more written',
  async ([more, saving, remedy], { operator }) => {
    const paused = session(DAY)
      .turn(counters(100_000, 0, '5m'))
      .wait(20)
      .turn(counters(100_000 + more, 0, '5m'));
    keep(operator, 'paused', paused);
    const { savings, findings } = await audit(operator);
    expect(savings.map(({ name, cost_usd }) => [name, cost_usd])).toEqual(
      saving ? [['long_lifetime', saving]] : [],
    );
    const expiry = findings.find(({ kind }) => kind === 'expired');
    expect(expiry.remedy).toMatch(
      /^A one-hour lifetime would have kept 100,000 tokens \(\$0\.5[78]\), but added/,
    );
    expect(expiry.remedy).toContain(remedy);
  },
);

test('a finding says when, where and on which version it last happened, and whether it has stopped', async ({
  operator,
}) => {
  const missing = (ago, version) =>
    session(ago, { version }).turn(counters(50_000, 0)).turn(counters(10_000, 40_000));
  keep(operator, 'first', missing(5 * DAY, '2.1.100'));
  const last = missing(4 * DAY, '2.1.200');
  keep(operator, 'last', last);
  const history = async (...args) => (await audit(operator, ...args)).findings[0];
  const healthy = (ago) => session(ago).turn(counters(5_000, 0)).turn(counters(100, 5_000));
  keep(operator, 'later', healthy(3 * DAY));
  // A single question cannot miss, and so shows nothing.
  for (let hours = 1; hours < 10; hours += 1)
    keep(operator, `question-${hours}`, session(hours * HOUR).turn(counters(5_000, 0)));
  expect(await history()).toMatchObject({
    last_at: last.lines.findLast(({ type }) => type === 'user').timestamp.toISOString(),
    last_version: '2.1.200',
    sessions: ['session-2', 'session-1'],
    sessions_since: 1,
    has_stopped: false,
  });
  for (const hours of [20, 30, 40, 50]) keep(operator, `later-${hours}`, healthy(hours * HOUR));
  expect(await history()).toMatchObject({ sessions_since: 5, has_stopped: true });

  // What happened after a span's end is in its history, and in none of its figures.
  keep(operator, 'again', missing(HOUR / 2, '2.1.300'));
  expect(await history('--until=12h')).toMatchObject({
    request_count: 2,
    sessions: ['session-2', 'session-1'],
    last_version: '2.1.300',
    has_stopped: false,
  });
});

test('a span ends before --until, and each table adds up to its totals', async ({ operator }) => {
  const start = Date.UTC(2026, 0, 1, 12);
  for (let day = 0; day < 40; day += 1)
    keep(operator, String(day), new SessionFile(start + day * DAY).turn(counters(100_000, 0)));
  const span = ['--since=2026-01-02T00:00Z', '--until=2026-02-04T00:00Z'];
  const { since, until, totals, days } = await audit(operator, ...span);
  expect([since, until, totals.requests, days.length]).toEqual([
    '2026-01-02T00:00:00.000Z',
    '2026-02-04T00:00:00.000Z',
    33,
    33,
  ]);
  const { stdout } = await operator.cli(['audit', '--tables', '--out=audit.html', ...span]);
  expect(stdout).toMatch(
    /33 requests from 2026-01-0.* until 2026-02-0[^]*^2 other days +\$2\.00 +2 [^]*^23 other sessions +\$23\.00 +23 /m,
  );
  const html = readFileSync(join(operator.home, 'audit.html'), 'utf8');
  expect(html.match(/<rect [^>]*var\(--written\)/g)).toHaveLength(33 + 1);
});

test('every folder of this machine is read once, and named without an account', async ({
  operator,
}) => {
  expect(await audit(operator)).toMatchObject({
    folders: [],
    warnings: [{ code: 'no_session_folder' }],
  });
  const account = 'a0a0a0a0-1111-4222-8333-b4b4b4b4b4b4';
  const desktop = `Library/Application Support/Claude/local-agent-mode-sessions/${account}/org/local_1`;
  const folders = ['work', 'private', '.claude', '.config/claude', `${desktop}/.claude`];
  for (const folder of folders)
    keep(operator, 'one', session(HOUR).turn(counters(1_000, 0)), folder);
  operator.write(`${desktop}/audit.jsonl`, 'This is no session file.\n');
  operator.env.CLAUDE_CONFIG_DIR = `${operator.home}/work, ~/private,${operator.config},`;

  const result = await audit(operator);
  expect([result.totals.requests, result.warnings]).toEqual([5, []]);
  expect(result.folders).toEqual([
    '$CLAUDE_CONFIG_DIR',
    '~/.claude/projects',
    '~/.config/claude/projects',
    '~/Library/Application Support/Claude/local-agent-mode-sessions',
  ]);
  expect(operator.stored() + JSON.stringify(result)).not.toContain(account);
  expect((await operator.cli(['audit'])).stdout).toMatch(
    /reach back to about[^]*Folders read: ~\/work\/projects, /,
  );
});

test('a folder that is missing or leads nowhere is named, and the rest is read', async ({
  operator,
}) => {
  keep(operator, 'one', session(HOUR).turn(counters(1_000, 0)));
  mkdirSync(join(operator.home, '.config/claude'), { recursive: true });
  symlinkSync(join(operator.home, 'gone'), join(operator.home, '.config/claude/projects'));
  operator.env.CLAUDE_CONFIG_DIR = '~/wrok';
  const { stdout, stderr } = await operator.cli(['audit', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({
    totals: { requests: 1 },
    warnings: [{ code: 'file_unreadable' }],
  });
  expect(stderr).toContain('CLAUDE_CONFIG_DIR names a folder that does not exist: ~/wrok');
});

test('how far the files reach back depends neither on the span nor on a forgotten folder', async ({
  operator,
}) => {
  const forgotten = keep(
    operator,
    'old',
    session(300 * DAY).turn(counters(1_000, 0)),
    '.config/claude',
  );
  const then = new Date(Date.now() - 300 * DAY);
  utimesSync(forgotten, then, then);
  for (const days of [1, 3]) keep(operator, days, session(days * DAY).turn(counters(1_000, 0)));
  for (const span of ['--since=2d', '--until=5d', '--since=all']) {
    const { known_from } = await audit(operator, span);
    expect(Math.abs(Date.now() - 3 * DAY - Date.parse(known_from))).toBeLessThan(HOUR / 3);
  }
});

test('on a week’s chart, no bar holds requests from both sides of a reading', async ({
  operator,
}) => {
  const reading = Math.floor((Date.now() - 2 * DAY) / HOUR) * HOUR + 7 * MINUTE;
  const file = new SessionFile(reading - 3 * MINUTE).turn(counters(100_000, 0)).wait(6);
  keep(operator, 'across', file.turn(counters(1_000, 100_000)));
  await operator.cli(['observe', '--at', new Date(reading).toISOString(), '--used', 'seven_day=4']);
  await operator.cli(['audit', '--out=audit.html']);
  const html = readFileSync(join(operator.home, 'audit.html'), 'utf8');
  expect(html.match(/^\d+ requests?, \$[\d.]+/gm)).toEqual([
    '1 request, $1.00',
    '1 request, $0.06',
  ]);
});

test('new input that no request reported is not priced as nothing', async ({ operator }) => {
  keep(operator, 'odd', session(HOUR).turn({ cache_read_input_tokens: 100_000, output_tokens: 7 }));
  expect((await audit(operator)).split).toMatchObject({ reads: 0.05, new_input: null });
});

test('two sessions that began together in one project can be told apart', async ({ operator }) => {
  const start = Date.now() - HOUR;
  for (const name of ['a', 'b'])
    keep(operator, name, new SessionFile(start, { cwd: '/srv/pantry' }).grow(1));
  const { stdout } = await operator.cli(['audit', '--tables']);
  expect(stdout.match(/(?<=pantry, [\d :-]+, )session-\d/g).toSorted()).toEqual([
    'session-1',
    'session-2',
  ]);
});
