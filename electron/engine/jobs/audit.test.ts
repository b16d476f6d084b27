import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ACCOUNT } from '#fixtures/identity.ts';
import { SECRET_PROMPT, SessionFile, toLines } from '#fixtures/logs.ts';
import { usage } from '#fixtures/messages.ts';
import { test } from '#fixtures/test.ts';
import { ALL_TIME } from '#shared/audit/span.ts';
import { isOutside } from '#shared/report/audited-requests.ts';
import { exportReport } from '#shared/report/export.ts';
import { DAY, HOUR } from '#shared/base/time.ts';
import { saveReading } from '../history/history.ts';
import { auditedSession } from '../history/audited-session.ts';
import { auditOfStored } from '../history/audits.ts';

const session = (ago, common) =>
  new SessionFile(Date.now() - ago, {
    cwd: '/home/quillfeather/pantry',
    entrypoint: 'sdk-ts',
    ...common,
  });
const NO_FILES = { warnings: [] };
const keep = (operator, name, lines) =>
  operator.write(`.claude/projects/-home-quillfeather/${name}.jsonl`, toLines(lines));
const audit = async (operator, ...args) =>
  JSON.parse((await operator.cli(['audit', '--json', ...args])).stdout);

test('it sums the last seven days, with the worst session first and a pause apart from a fault', async ({
  operator,
}) => {
  keep(operator, 'old', session(9 * DAY).grow(3).lines);
  keep(
    operator,
    'paused',
    session(2 * DAY, { cwd: '/home/quillfeather', entrypoint: 'cli' })
      .turn(usage(2, 9000, 0))
      .wait(90)
      .turn(usage(2, 9100, 0)).lines,
  );
  const { lines } = session(HOUR)
    .turn(usage(2, 5000, 0))
    .turn(usage(2, 4100, 1000));
  keep(operator, 'missing', lines);
  keep(
    operator,
    'missing/subagents/agent',
    session(HOUR, { sessionId: lines[1].sessionId, agentId: 'a' }).turn(usage(2, 700, null), {
      isSidechain: true,
    }).lines,
  );

  const result = await audit(operator, '--out', 'audit.md');
  expect(result.totals).toEqual({
    requests: 5,
    incomplete: 1,
    ...usage(10, 27_900, 1000, 35),
    lost_tokens: 4000,
    expired_tokens: 9000,
    cost_usd: expect.any(Number),
    unpriced_requests: 0,
  });
  expect(result.findings.map(({ kind, tokens }) => [kind, tokens])).toEqual([
    ['expired', 9000],
    ['miss', 4000],
  ]);
  expect(result.sessions).toMatchObject([
    { lost_tokens: 4000, requests: 3, subagent_requests: 1 },
    { lost_tokens: 0 },
  ]);
  expect([result.days.length, result.clients.map(({ name }) => name)]).toEqual([
    2,
    ['ACP and the SDK', 'Terminal'],
  ]);
  expect((await audit(operator, '--since', '30d')).totals.requests).toBe(8);

  const exported = JSON.stringify(result) + readFileSync(join(operator.home, 'audit.md'), 'utf8');
  expect(exported).not.toContain('pantry');
  expect((await operator.cli(['audit', '--tables'])).stdout).toMatch(
    /^pantry, \d{4}-.*\(1 by subagents\) +\$\S+ +3 \(1 incomplete\)/m,
  );
  const stored = operator.stored();
  expect([
    operator.leaks(exported),
    stored.includes(SECRET_PROMPT),
    stored.includes(lines[1].sessionId),
  ]).toEqual([[], false, false]);
});

test('each message counts once, however often it is copied or read, until it is erased', async ({
  operator,
}) => {
  const { lines } = session(HOUR).grow(3);
  const text = toLines(lines);
  const cut = text.length - 40;
  const path = operator.write('.claude/projects/p/first.jsonl', text.slice(0, cut));
  expect(await audit(operator)).toMatchObject({
    totals: { requests: 3, output_tokens: 15 },
    warnings: [{ code: 'unfinished_outputs' }],
  });
  appendFileSync(path, text.slice(cut));
  const whole = (await audit(operator)).totals;
  expect(whole).toMatchObject({ requests: 3, output_tokens: 21 });

  const copy = keep(
    operator,
    'copy',
    lines.map((line) => ({ ...line, sessionId: 'another' })),
  );
  expect((await audit(operator)).totals).toEqual(whole);
  for (const gone of [path, copy]) rmSync(gone);
  expect((await audit(operator)).totals).toEqual(whole);
  await audit(operator, '--erase');
  expect((await audit(operator)).totals).toMatchObject({
    requests: 0,
    input_tokens: null,
    lost_tokens: null,
  });
});

test('a rebuilt history is held against the session that it came from', async ({ operator }) => {
  const first = session(HOUR).turn(usage(2, 5000, 0));
  const madeUp = { ...first.lines.at(-1).message, id: 'made-up', usage: usage(0, 0, 0, 0) };
  keep(operator, 'b', first.lines);
  keep(
    operator,
    'a',
    session(HOUR - 9000)
      .add({ type: 'assistant', message: madeUp })
      .turn(usage(2, 4100, 1000)).lines,
  );
  expect((await audit(operator)).totals).toMatchObject({ requests: 2, lost_tokens: 4000 });
});

test('a folder that is named is audited apart from one’s own, whatever its age', async ({
  operator,
}) => {
  keep(operator, 'own', session(HOUR).grow(1).lines);
  operator.write('theirs/old.jsonl', `${toLines(session(400 * DAY).grow(2).lines)}damaged\n`);
  expect(await audit(operator, 'theirs')).toMatchObject({
    totals: { requests: 2 },
    warnings: [{ code: 'line_damaged' }],
  });
  expect((await audit(operator, '--since=all')).totals.requests).toBe(1);
});

test('an import gets the same summary, and its Markdown stays fit to paste', async ({
  operator,
}) => {
  for (let file = 0; file < 40; file += 1)
    keep(operator, String(file), session(DAY).grow(200).lines);
  const report = JSON.parse((await operator.cli(['import', '--json', '.claude/projects'])).stdout);
  expect(report.summary.totals).toEqual((await audit(operator)).totals);
  expect(exportReport(report, 'md').length).toBeLessThan(20_000);
});

test('a live run notes other requests between its readings, and none of its own', async ({
  operator,
}) => {
  const watch = async () =>
    (
      await operator.watch(
        { queries: 2, history: 'attachments' },
        '--mode=live',
        '--credits=off',
        '--account-idle',
      )
    ).report;
  const codes = (notices) => notices.map(({ code }) => code);
  expect(codes((await watch()).warnings)).not.toContain('other_activity');

  operator.standIn.reply = () =>
    void keep(operator, 'other', session(0).turn(usage(2, 900, 0)).lines);
  const { id, warnings, plan_usage } = await watch();
  const notice = {
    code: 'other_activity',
    message: expect.stringContaining('1 other request on this machine, with 909 tokens'),
  };
  expect([warnings, plan_usage.changes[0].caveats]).toEqual([
    expect.arrayContaining([notice]),
    expect.arrayContaining([notice]),
  ]);

  keep(operator, 'later', session(0).turn(usage(2, 82, 0)).lines);
  await saveReading(
    operator.context,
    {
      ...plan_usage.readings[0],
      id: undefined,
      source: 'typed',
      taken_at: new Date().toISOString(),
    },
    { run: id, phase: 'after' },
  );
  expect(
    operator.context.store.runs.report(id).warnings.find(({ code }) => code === 'other_activity')
      .message,
  ).toContain('2 other requests on this machine, with 1,000 tokens');
});

test.for([
  ['says so', { forkedFrom: {} }, ['fork', 'original']],
  ['is the younger file', {}, ['original', 'fork']],
])(
  'a fork that was never used takes nothing from its original, if it %s',
  async ([, mark, order], { operator }) => {
    const { lines } = session(HOUR).grow(4);
    const fork = lines.slice(0, 7).map((line) => ({ ...line, ...mark, sessionId: 'fork' }));
    const paths = {};
    for (const name of order) {
      paths[name] = keep(operator, name, name === 'fork' ? fork : lines);
      await audit(operator);
    }
    expect((await audit(operator)).sessions).toMatchObject([{ requests: 4 }]);
    expect((await audit(operator, paths.fork)).totals.requests).toBe(2);
  },
);

test('new rules reach files that were already read, also those that are gone', async ({
  operator,
}) => {
  const missing = () =>
    session(HOUR)
      .turn(usage(2, 5000, 0))
      .turn(usage(2, 4100, 1000)).lines;
  keep(operator, 'stays', missing());
  const gone = keep(operator, 'gone', missing());
  const before = await audit(operator);
  rmSync(gone);
  const { database } = operator.context.store;
  database.write("UPDATE requests SET lost_tokens = 0, rules = 'old'");
  database.write(
    "UPDATE session_files SET rules = 'old', state = replace(state, rules, 'old'), damaged_lines = 1",
  );

  const { totals, warnings } = await audit(operator);
  expect([totals, totals.lost_tokens]).toEqual([before.totals, 8000]);
  // Only the file that stays could be read again.
  expect(warnings).toMatchObject([{ message: expect.stringContaining('Skipped 1 line ') }]);
});

test('files that are large enough to be read in threads give the same sums, and no identifier', async ({
  operator,
}) => {
  for (let file = 0; file < 4; file += 1) {
    const { lines } = session(HOUR, { cwd: operator.home }).grow(110, 'jam '.repeat(25_000));
    keep(operator, String(file), lines);
  }
  const { stdout } = await operator.cli(['audit', '--tables']);
  expect(stdout).toMatch(/440 requests .* Cache misses lost\s39,600\stokens\.[^]*^~ +\S+ +440 /m);
});

test('live requests count as use, each once, and rehearsed or imported ones never', async ({
  operator,
}) => {
  await operator.run({ mode: 'rehearsal' });
  await operator.cli(['import', operator.write('old.jsonl', toLines(session(HOUR).grow(2).lines))]);
  expect((await audit(operator)).totals.requests).toBe(0);

  const { plan_usage, model_requests } = await operator.run({ mode: 'live', credits: 'off' });
  const times = plan_usage.readings.map(({ taken_at }) => Date.parse(taken_at));
  const span = { from: times[0], to: times.at(-1) };
  const between = auditOfStored(operator.context, { paths: [], span }, NO_FILES);
  expect(between.audit.totals).toMatchObject({
    requests: 3,
    cache_read_input_tokens: model_requests[1].cache_read_input_tokens,
  });
  expect(between.audit).toMatchObject({ findings: [], sessions: [{ requests: 3 }] });
  expect(auditedSession(operator.context, between.sessionKeys['session-1'], span).mode).toBe(
    'live',
  );

  // A watched client's requests are in its session files too, and its titles are not.
  await operator.watch({ queries: 2, history: 'resume' }, '--mode=live', '--credits=off');
  expect((await audit(operator)).totals.requests).toBe(operator.standIn.requests.length);
});

test('an audit keeps what a live watch proved, which its session files cannot show', async ({
  operator,
}) => {
  const client = { queries: 2, history: 'flattened' };
  // An advisor's pass has the message of the request that missed, and none of its loss.
  const iterations = [{ ...usage(50, 0, 0), type: 'advisor_message', model: 'claude-fable-5' }];
  operator.standIn.reply = (events) => ({
    events: events.map((event) =>
      event.type === 'message_delta' ? { ...event, usage: { ...event.usage, iterations } } : event,
    ),
  });
  const { report } = await operator.watch(client, '--mode=live', '--credits=off');
  const lost = report.model_requests.find(({ outcome }) => outcome === 'miss').lost_tokens;
  const { audit: found, sessionKeys } = auditOfStored(
    operator.context,
    {
      paths: [],
      span: ALL_TIME,
    },
    NO_FILES,
  );
  expect(found.totals.lost_tokens).toBe(lost);
  const worst = sessionKeys[found.sessions[0].session];
  const { id, model_requests } = auditedSession(operator.context, worst, ALL_TIME);
  expect(id).toBe(report.id);
  // The run also has the client's first session, which is in none of this one's figures.
  const own = model_requests.filter((request) => !isOutside(request, ALL_TIME));
  expect([own.length, model_requests.length]).toEqual([
    found.sessions[0].requests,
    found.totals.requests,
  ]);
  expect(found.models.map(({ name }) => name)).toContain('claude-fable-5');
});

test('a later reading names the console’s own live runs in between', async ({ operator }) => {
  const { id } = await operator.run();
  await operator.run();
  await operator.cli(['observe', '--run', id, '--phase=after', '--used=five_hour=20']);
  expect(operator.context.store.runs.report(id).warnings).toContainEqual({
    code: 'other_activity',
    message: expect.stringContaining('3 other requests'),
  });
});

test('the check for other activity stores no organisation’s name', async ({ operator }) => {
  const { id } = await operator.run();
  keep(operator, 'work', session(0, { cwd: `/srv/${ACCOUNT.organisation}` }).grow(1).lines);
  await operator.cli(['observe', '--run', id, '--phase=after', '--used=five_hour=10']);
  expect([operator.context.store.sessionFiles.list().length, operator.leaks()]).toEqual([1, []]);
});

test('absurd counters and a damaged outline spoil no later audit', async ({ operator }) => {
  keep(
    operator,
    'absurd',
    session(HOUR)
      .turn(usage(5e15, 9, 0))
      .turn(usage(5e15, 9, 9)).lines,
  );
  const gone = keep(operator, 'gone', session(HOUR).grow(2).lines);
  const { totals } = await audit(operator);
  expect(totals).toMatchObject({ requests: 4, incomplete: 2, input_tokens: 4 });
  rmSync(gone);
  const { database } = operator.context.store;
  database.write("UPDATE session_facts SET facts = x'00'");
  database.write("UPDATE session_files SET rules = 'old', state = ''");
  expect(await audit(operator)).toMatchObject({ totals });
});
