import { expect } from 'vitest';
import { GOOD, claudeTurn } from '#fixtures/messages.ts';
import { test } from '#fixtures/test.ts';

const sent = (operator, wanted) => operator.agentLog().filter(({ method }) => method === wanted);

test('later sessions open during a case, and get no prompt once the run is cancelled', async ({
  operator,
}) => {
  const cancel = new AbortController();
  const running = operator.run({}, { adapter: operator.script({ turns: [[]] }) }, cancel.signal);
  await expect.poll(() => sent(operator, 'session/load')).toHaveLength(3);
  await expect.poll(() => sent(operator, 'session/prompt')).toHaveLength(1);
  cancel.abort();

  expect((await running).cases.map(({ status }) => status)).toEqual([
    'cancelled',
    'not_run',
    'not_run',
  ]);
  expect(sent(operator, 'session/prompt')).toHaveLength(1);
  expect(await operator.leftovers()).toEqual([]);
});

test('a wrong answer on an own thread is shown in the terminal, and in no report', async ({
  operator,
}) => {
  const history = [
    { role: 'user', text: 'The quince jam is on the top shelf. '.repeat(600) },
    { role: 'assistant', text: 'Noted.' },
  ];
  const thread = { system: 'Be brief.', history, prompt: 'Where is the jam?', expected: 'shelf' };
  operator.write('thread.json', JSON.stringify(thread));
  const adapter = operator.script({ turns: [claudeTurn(GOOD.initial, 'In the cellar')] });
  const flags = ['--mode', 'live', '--credits', 'off', '--thread', 'thread.json'];
  const run = await operator.cli(['--adapter', adapter, 'run', ...flags]);
  expect(run.exitCode).toBe(1);
  for (const { stdout } of [run, await operator.cli(['show', 'last'])])
    expect(stdout).toMatch(/The model answered:\n +In the cellar\n/);
  for (const command of ['show last --json', 'export last', 'export last --with-text']) {
    const { stdout } = await operator.cli(command.split(' '));
    expect(stdout).toContain('did not give the expected answer');
    expect(stdout).not.toContain('cellar');
  }
});

test('a session that was opened for nothing is no case', async ({ operator }) => {
  const adapter = operator.script({ turns: [claudeTurn(GOOD.initial, 'No')] });
  const { reason, cases, model_requests } = await operator.run({}, { adapter });
  expect([reason.code, model_requests.length, ...cases.map(({ status }) => status)]).toEqual([
    'wrong_answer',
    1,
    'failed',
    'not_run',
    'not_run',
  ]);
  expect(sent(operator, 'session/prompt')).toHaveLength(1);
  expect(await operator.leftovers()).toEqual([]);
});
