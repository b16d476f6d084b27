import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { GRACE_MS } from '../process/child.ts';
import { openedAhead } from './ahead.ts';
import { processPeer } from './peer.ts';

test('what an adapter said before it exited is there when its turn comes', async ({ operator }) => {
  const error = { code: -32_002, message: 'Not found' };
  const command = operator.script({
    on: { 'session/load': [{ method: 'note' }, { error }, { exit: 1 }] },
  });
  const program = { command, args: [], env: operator.env, cwd: operator.home };
  const peer = openedAhead(processPeer(program), { method: 'session/load' });
  await expect.poll(() => operator.agentLog().at(-1)?.method).toBe('session/load');
  await sleep(GRACE_MS + 500);

  for (const id of [0, 1]) peer.send({ id, method: 'again' });
  const said = [];
  const reading = async () => {
    for await (const message of peer.messages) said.push(message);
  };
  await expect(reading()).rejects.toMatchObject({ fault: { code: 'adapter_exited' } });
  expect(said).toMatchObject([{ id: 0 }, { method: 'note' }, { id: 1, error }]);
});
