// The built command, as a script would use it.
import { readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { GOOD, claudeTurn, endTurn, messageStart, usage } from '#fixtures/messages.ts';
import { CLI, ROOT } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';

const LIVE = ['run', '--mode', 'live', '--credits', 'off'];

async function json(operator, args, input) {
  const { stdout, exitCode } = await operator.cli(['--json', ...args], input);
  return { exitCode, value: JSON.parse(stdout) };
}

test('the default is a replay, which list and export then know', async ({ operator }) => {
  const run = await json(operator, ['run']);
  expect(run).toMatchObject({
    exitCode: 0,
    value: { format: 1, mode: 'replay', verdict: 'passed' },
  });
  expect(await json(operator, ['export', run.value.id, '--format', 'json'])).toEqual(run);
  expect((await json(operator, ['list'])).value).toMatchObject([{ id: run.value.id }]);

  await operator.cli(['export', 'last', '--out', 'report.xml']);
  expect(readFileSync(join(operator.home, 'report.xml'), 'utf8')).toContain('tests="3"');
  await operator.cli(['export', 'last', '--format', 'junit', '--out', 'report.md']);
  expect(readFileSync(join(operator.home, 'report.md'), 'utf8')).toContain('tests="3"');
});

test('a rehearsal can be recorded, replayed and shown', async ({ operator }) => {
  const args = ['run', '--mode', 'rehearsal', '--continuation', '--record', 'mine.json'];
  const { stdout, stderr, exitCode } = await operator.cli(args);
  expect(exitCode).toBe(0);
  expect(stderr).toContain('[2/6] reconstructed: passed');
  expect(stdout).toMatch(/^reconstructed +Passed +█+ +2 +0 +5,\d{3} +3$/m);
  expect((await operator.cli(['show', 'last', '--log'])).stdout).toMatch(
    /had this message, and request \d does not:\n +\[-system: <total_tokens>[^]*sent session\/load/,
  );

  const rehearsed = operator.context.store.runs.report('last');
  const { value } = await json(operator, ['run', '--recording', 'mine.json']);
  expect(value.continuation).toEqual(rehearsed.continuation);
  expect(operator.leaks(readFileSync(join(operator.home, 'mine.json'), 'utf8'))).toEqual([]);
});

test.for([
  [0, 'passed', {}],
  [1, 'failed', { turns: [claudeTurn(GOOD.off)] }],
  [3, 'inconclusive', { turns: [claudeTurn(usage(2, null, 0))] }],
  [4, 'blocked', { version: '0.80.0' }],
])('exit code %i is %s, with a report', async ([exitCode, verdict, behaviour], { operator }) => {
  const result = await json(operator, [...LIVE, '--adapter', operator.script(behaviour)]);
  expect(result).toMatchObject({ exitCode, value: { verdict } });
});

test('without a terminal, a live run needs --credits and a probe --yes', async ({ operator }) => {
  const agent = operator.script({});
  for (const args of [
    ['run', '--mode', 'live', '--adapter', agent],
    ['probe', '--', agent],
  ]) {
    expect((await json(operator, args, 'off\nyes\n')).exitCode).toBe(4);
  }
  expect(operator.agentLog()).toEqual([]);
});

test.for([
  ['run --mode dry', 'Allowed choices'],
  ['run --min-reuse 90', 'from 0 to 1'],
  ['run --repeat 21', 'from 1 to 20'],
  ['run --recording missing.json', 'The recording cannot be read'],
  ['run --mode live --credits off --record missing/file.json', 'cannot be written'],
  ['run --mode live --credits off --thread .', 'The thread file cannot be read'],
  ['run --mode rehearsal --thread a.json --record ./a.json', 'would overwrite'],
  ['observe --used five_hour=3 --used five_hour=5', 'given twice'],
  ['observe --used session=3', 'The window “session”: must be five_hour'],
  ['export last', 'no runs yet'],
  ['export nothing', 'There is no run'],
  ['observe --run last', 'go together'],
  ['observe --at yesterday', 'Write it like'],
  ['observe -', 'not a usage display'],
  ['observe --used five_hour=3 --at 2999-01-01T10:00Z', 'in the future'],
  ['probe --yes -- agent --key [token]', 'was not stored'],
])('"%s" is exit code 2', async ([line, message], { operator }) => {
  expect(await json(operator, line.split(' '))).toMatchObject({
    exitCode: 2,
    value: { error: { code: 'bad_input', message: expect.stringContaining(message) } },
  });
  expect(operator.standIn.requests).toEqual([]);
});

test('check says what to mend, and names no account', async ({ operator }) => {
  const good = await operator.cli(['check', '--json', '--adapter', operator.script({})]);
  expect([good.exitCode, JSON.parse(good.stdout).ready, good.stdout.includes('•')]).toEqual([
    0,
    true,
    false,
  ]);
  const bad = await operator.cli([
    'check',
    '--adapter',
    operator.script({ claudeCode: null }, 'project/node_modules/agent.mjs'),
  ]);
  expect([bad.exitCode, bad.stdout]).toEqual([4, expect.stringContaining('--include=optional')]);
  expect(operator.leaks(good.stdout, bad.stdout)).toEqual([]);
});

test('observe takes a file, a pipe or typed figures, and can correct one', async ({ operator }) => {
  operator.env.TZ = 'UTC';
  const paste = join(ROOT, 'fixtures/pastes/usage-command.txt');
  const { value } = await json(operator, ['observe', paste, '--at', '2021-01-12T15:00:00Z']);
  expect(value).toMatchObject({ source: 'pasted', taken_at: '2021-01-12T15:00:00.000Z' });
  expect(value.windows[2]).toEqual({ id: 'seven_day:sonnet', used_percent: 3, resets_at: null });

  await operator.cli(['run']);
  await operator.cli(['observe', '--run', 'last', '--phase', 'before'], 'Current session 21% used');
  await operator.cli(['observe', '--run', 'last', '--phase', 'after', '--used', 'five_hour=14']);
  const { stdout } = await operator.cli(['observe', '--replace', '2', '--used', 'five_hour=12']);
  expect(stdout).toContain('between 1 and 3 points');
});

test('compare has an exit code for each result', async ({ operator }) => {
  const idOf = async (behaviour) =>
    (await operator.run({}, { adapter: operator.script(behaviour) })).id;
  const [good, bad] = [await idOf({}), await idOf({ turns: [claudeTurn(GOOD.initial)] })];
  await operator.cli(['run']);
  for (const [pair, exitCode, result] of [
    [[good, good], 0, 'same'],
    [[bad, good], 0, 'better'],
    [[good, bad], 1, 'regressed'],
    [[good, 'last'], 3, 'not_comparable'],
  ]) {
    expect(await json(operator, ['compare', ...pair])).toMatchObject({
      exitCode,
      value: { result },
    });
  }
});

test('probe takes a descriptor that has no command', async ({ operator }) => {
  operator.script({ turns: [[endTurn()], [endTurn()]] });
  operator.write('descriptor.json', '\ufeff{ "reportsTokenUsage": false }\r\n');
  const args = ['probe', '--yes', '--descriptor', 'descriptor.json', '--', 'node', 'agent.mjs'];
  expect(await json(operator, args)).toMatchObject({
    exitCode: 0,
    value: {
      descriptor: { name: 'agent.mjs', reportsTokenUsage: false },
      turns: Array(2).fill({ tokens: null, context: null }),
    },
  });
});

test.for([
  ['SIGINT', 130, 'cancelled', 'cancelled'],
  ['SIGHUP', 130, 'cancelled', 'console_closed'],
  ['SIGKILL', undefined, 'interrupted', 'interrupted'],
])(
  '%s keeps the counters, and leaves nothing',
  async ([signal, exitCode, verdict, code], { operator }) => {
    const adapter = operator.script({ turns: [[messageStart(GOOD.initial), { linger: true }]] });
    const running = operator.cli([...LIVE, '--adapter', adapter]);
    const { runs } = operator.context.store;
    await expect.poll(() => runs.report('last').cases[0].totals.input_tokens.value).toBe(2);
    expect((await json(operator, ['list'])).value[0].verdict).toBe('running');

    process.kill(running.pid, signal);
    expect((await running).exitCode).toBe(exitCode);
    const { value } = await json(operator, ['export', 'last']);
    expect(value).toMatchObject({ verdict, reason: { code } });
    expect(value.cases[0].usage.requests['message-1'].cache_creation_input_tokens).toBe(8891);
    await expect.poll(() => operator.leftovers()).toEqual([]);
    expect((await operator.run({}, { adapter: operator.script({}) })).verdict).toBe('passed');
  },
);

test('the commands that it prints work when pasted', async ({ operator }) => {
  const adapter = operator.script({ auth: { nonsense: 'pasted' } }, 'it’s mine/agent.mjs');
  const paste = async (line) => (await operator.start('sh', ['-c', line])).stdout;
  const { stdout } = await operator.cli([...LIVE, '--adapter', adapter]);
  expect(await paste(/^ {2}(.*auth status.*)/m.exec(stdout)[1])).toContain('pasted');
  expect(await paste(/Export the report:\n(.*)/.exec(stdout)[1])).toContain(
    '## ACP Qualify: Blocked',
  );
});

test('credits that the runtime cannot confirm block a run, unless a flag says so', async ({
  operator,
}) => {
  const run = (...flags) =>
    operator.cli([...LIVE, '--adapter', operator.script({ lacksUsage: true }), ...flags]);
  expect(await run()).toMatchObject({
    exitCode: 4,
    stdout: expect.stringContaining('--credits-unverified'),
  });
  expect(operator.agentLog()).toEqual([]);
  const { stderr } = await run('--credits-unverified');
  expect(stderr).toMatch(
    /could not confirm whether Usage credits are on.*\n\[1\/3\] initial: running/,
  );
});

test('the store is never written over', async ({ operator }) => {
  await operator.cli(['run']);
  const { exitCode, stderr } = await operator.cli(['export', 'last', '--out', 'data/store.sqlite']);
  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringContaining('part of an ACP Qualify database'),
  ]);
  expect((await json(operator, ['list'])).value).toHaveLength(1);
});

test('a correction changes only what it names', async ({ operator }) => {
  const paste =
    'Current session 21% used\nResets in 1 hr\nAll models 5% used\nLast updated: 2 hr ago';
  const { value: old } = await json(operator, ['observe', '--note', 'Mine'], paste);
  const { value } = await json(operator, ['observe', '--replace', '1', '--used', 'five_hour=12']);
  expect(value).toMatchObject({
    stale: true,
    note: 'Mine',
    windows: old.windows.with(0, { ...old.windows[0], used_percent: 12 }),
  });
});

test('the help leads with the questions', async ({ operator }) => {
  const [lead] = (await operator.cli(['--help'])).stdout.split('Usage:');
  expect(lead.match(/(?<=\? +acp-qualify )\w+/g)).toEqual([
    'watch',
    'mend',
    'audit',
    'run',
    'bisect',
    'import',
  ]);
});

test('a key in .claude.json is named with its file, and is not said to be set aside', async ({
  operator,
}) => {
  const path = join(operator.config, '.claude.json');
  operator.write('.claude/.claude.json', {
    ...JSON.parse(readFileSync(path, 'utf8')),
    env: { ANTHROPIC_API_KEY: 'sk-ant-api03-made-up' },
  });
  const { stdout } = await operator.cli(['check']);
  expect(stdout).toContain('~/.claude/.claude.json sets ANTHROPIC_API_KEY');
  expect(stdout).not.toContain('away from Claude Code');
});

test('a wrong adapter is not answered with a global install, nor a missing file with its code', async ({
  operator,
}) => {
  const { stdout } = await operator.cli(['check', '--adapter', 'nowhere']);
  const { stderr } = await operator.cli(['run', '--thread', 'gone.json']);
  expect([stdout.includes('There is no nowhere'), stdout.includes('--global')]).toEqual([
    true,
    false,
  ]);
  expect(stderr).toContain('There is no gone.json');
});

test('the next steps name the command as the operator can type it', async ({ operator }) => {
  const link = join(dirname(operator.write('bin/other', '')), 'acp-qualify');
  symlinkSync(CLI, link);
  operator.env.PATH += `:${dirname(link)}`;
  expect((await operator.start('node', [CLI, 'run'])).stdout).toMatch(
    /Export the report:\n {4}acp-qualify export/,
  );
});
