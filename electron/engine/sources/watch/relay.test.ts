import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { installRelay, openRelay } from './relay.ts';

async function echo({ args, write }) {
  await write('stdout', args.join());
  return 7;
}

test('the relay is started as it is, with its words and exit code', async ({ operator }) => {
  const folder = join(operator.home, 'bin');
  const path = installRelay(operator.context, folder);
  const close = await openRelay(folder, echo);
  expect(await operator.start(path, ['a b', 'c'])).toMatchObject({ stdout: 'a b,c', exitCode: 7 });
  close();
});
