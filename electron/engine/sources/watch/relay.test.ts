import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { installRelay, openRelay } from './relay.ts';

async function echo({ args, write }) {
  await write('stdout', args.join());
  return 7;
}

test.for(['linux', 'darwin'])(
  'on %s the relay is started as it is',
  async (platform, { operator }) => {
    const folder = join(operator.home, 'bin');
    const path = installRelay(operator.context, folder, platform);
    const close = await openRelay(folder, echo);
    expect(await operator.start(path, ['a b', 'c'])).toMatchObject({
      stdout: 'a b,c',
      exitCode: 7,
    });
    close();
  },
);

test('on Windows it is a .cmd file, which gives Node.js the script beside it', async ({
  operator,
}) => {
  const folder = join(operator.home, 'bin');
  const path = installRelay(operator.context, folder, 'win32');
  const close = await openRelay(folder, echo);
  expect(path).toBe(join(operator.home, 'bin/claude-agent-acp.cmd'));
  const [, script] = /^@node "%~dp0(.+)" %\*\r\n$/.exec(readFileSync(path, 'utf8'));
  const started = operator.start('node', [join(operator.home, 'bin', script), 'a b']);
  expect(await started).toMatchObject({ stdout: 'a b', exitCode: 7 });
  close();
});
