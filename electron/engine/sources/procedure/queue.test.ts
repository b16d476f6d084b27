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
