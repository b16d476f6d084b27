// The questions of a live run, answered on a terminal that `script` provides.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { CLI, REBUILDER, ROOT } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';

const CREDITS = ['Press Enter to stop', 'Off\r'];
const BEFORE = 'as soon as you answer.';
const AFTER = 'You can add a reading later.';
const [CTRL_C, CTRL_D] = ['\u0003', '\u0004'];

/** Each answer is typed once its question and the prompt are on the screen. */
async function converse(operator, line, answers) {
  const command = `exec node "${CLI}" --data-dir data ${line}`;
  const child = execa('script', ['-qec', command, '/dev/null'], {
    env: { ...operator.env, TERM: 'xterm', NO_COLOR: '1' },
    extendEnv: false,
    cwd: operator.home,
    reject: false,
    timeout: 50_000,
  });
  const left = [...answers];
  let screen = '';
  child.stdout.on('data', (text) => {
    screen += text;
    const [question, answer] = left[0] ?? [];
    const [, after] = question ? screen.split(question) : [];
    if (after === undefined || !/^: |> /.test(after)) return;
    screen = '';
    left.shift();
    child.stdin.write(typeof answer === 'function' ? answer() : answer);
  });
  const { exitCode, stdout } = await child;
  expect(left).toEqual([]);
  const readings = operator.context.store.readings
    .between('')
    .filter(({ source }) => source === 'typed' || source === 'pasted')
    .map(({ phase, windows }) => [phase, ...windows.map(({ used_percent }) => used_percent)]);
  return { exitCode, stdout, readings };
}

const live = (operator) => `run --mode live --adapter "${operator.script({})}"`;

test('a live run asks for both readings, and a bad one can be given again', async ({
  operator,
}) => {
  const page = readFileSync(join(ROOT, 'fixtures/pastes/settings-page.txt'), 'utf8');
  const { exitCode, stdout, readings } = await converse(operator, live(operator), [
    CREDITS,
    [BEFORE, 'Dear diary\r\r'],
    ['Try again', '12,57\r'],
    ['Try again', '12 57%\r'],
    [AFTER, 'Current session 140% used\r\r'],
    ['Try again', `${page.replaceAll('\n', '\r\r')}`],
  ]);
  expect([exitCode, readings]).toEqual([
    0,
    [
      ['before', 12, 57],
      ['after', 14, 57, 9],
    ],
  ]);
  expect(stdout).toContain('“Usage credits”');
  expect(stdout).toContain('between 1 and 3 points');
});

test('Enter keeps a saved reading, and Ctrl-C after the run still prints its result', async ({
  operator,
}) => {
  await operator.cli(['observe', '--phase', 'before', '--used', 'five_hour=12']);
  const { exitCode, stdout, readings } = await converse(operator, live(operator), [
    CREDITS,
    [BEFORE, '\r'],
    [AFTER, CTRL_C],
  ]);
  expect([exitCode, readings]).toEqual([0, [['before', 12]]]);
  expect(stdout).toContain('keep the saved reading');
  expect(stdout).toContain('--phase after');
});

test('Ctrl-C before the run sends nothing, and Ctrl-D skips both readings', async ({
  operator,
}) => {
  const cancelled = await converse(operator, live(operator), [CREDITS, [BEFORE, CTRL_C]]);
  expect([cancelled.exitCode, operator.agentLog()]).toEqual([130, []]);
  const skipped = await converse(operator, live(operator), [CREDITS, [BEFORE, CTRL_D]]);
  expect([skipped.exitCode, skipped.readings]).toEqual([0, []]);
});

test('the recording is written before the question after the run', async ({ operator }) => {
  const path = join(operator.home, 'paid.json');
  const wasWritten = () => (existsSync(path) ? '14\r' : '\r');
  const { readings, stdout } = await converse(operator, `${live(operator)} --record paid.json`, [
    CREDITS,
    [BEFORE, '\r'],
    [AFTER, wasWritten],
  ]);
  expect(readings).toEqual([['after', 14]]);
  expect(stdout).toMatch(/The run has ended: Passed \(live\)[^]*plan usage after the run\?/);
});

test('with --credits, a run asks nothing', async ({ operator }) => {
  expect((await converse(operator, `${live(operator)} --credits off`, [])).exitCode).toBe(0);
});

test('a live watch asks for both readings too', async ({ operator }) => {
  const line = `watch --mode live -- node "${REBUILDER}" {}`;
  const { readings } = await converse(operator, line, [CREDITS, [BEFORE, '12\r'], [AFTER, '14\r']]);
  expect(readings).toEqual([
    ['before', 12],
    ['after', 14],
  ]);
});

test('what can never run live is refused before any question', async ({ operator }) => {
  const history = [
    { role: 'user', text: 'Hi' },
    { role: 'assistant', text: 'Hello' },
  ];
  operator.write('tiny.json', { system: 'a', history, prompt: 'b', expected: 'c' });
  operator.write('replies.json', [{ text: 'Hello' }]);
  const thread = await converse(operator, `${live(operator)} --thread tiny.json`, []);
  expect([thread.exitCode, operator.context.store.runs.report('last').reason.code]).toEqual([
    4,
    'thread_too_short',
  ]);
  const watch = await converse(operator, 'watch --mode live --replies replies.json -- true', []);
  expect([watch.exitCode, watch.stdout]).toEqual([2, expect.stringContaining('for a rehearsal')]);
});
