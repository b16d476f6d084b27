import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { openRelay } from './relay.ts';

async function echo({ args, write }) {
  await write('stdout', args.join());
  return 7;
}

test.for(['linux', 'darwin'])(
  'on %s the relay is started as it is',
  async (platform, { operator }) => {
    const relay = await openRelay(
      { folder: join(operator.home, 'bin'), node: process.execPath, packageRoot: ROOT },
      echo,
      platform,
    );
    expect(await operator.start(relay.path, ['a b', 'c'])).toMatchObject({
      stdout: 'a b,c',
      exitCode: 7,
    });
    relay.close();
  },
);

test('on Windows it is a .cmd file, which gives Node.js the script beside it', async ({
  operator,
}) => {
  const relay = await openRelay(
    { folder: join(operator.home, 'bin'), node: 'node.exe', packageRoot: ROOT },
    echo,
    'win32',
  );
  expect(relay.path).toBe(join(operator.home, 'bin/claude-agent-acp.cmd'));
  const [, script] = /^@node "%~dp0(.+)" %\*\r\n$/.exec(readFileSync(relay.path, 'utf8'));
  const started = operator.start('node', [join(operator.home, 'bin', script), 'a b']);
  expect(await started).toMatchObject({ stdout: 'a b', exitCode: 7 });
  relay.close();
});
