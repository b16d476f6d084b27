import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { installCommand, shellWord } from './commands.ts';
import { messageFor } from '../messages/fault.ts';
import { REASONS } from '../messages/reasons.ts';

test('a shell reads any quoted word back as it was', async () => {
  const words = await fc.sample(
    fc.string({ unit: fc.constantFrom(...'a é\'"$`;*!\\'), minLength: 1 }),
  );
  const script = `printf '%s\\n' ${[...words, '~/a b'].map(shellWord).join(' ')}`;
  const printed = execFileSync('/bin/sh', ['-c', script], {
    env: { HOME: '/h' },
    encoding: 'utf8',
  });
  expect(printed.split('\n').slice(0, -1)).toEqual([...words, '/h/a b']);
});

test.for([
  ['~/my app/node_modules/.bin/claude-agent-acp', "--prefix ~/'my app'"],
  ['/usr/lib/node_modules/@agentclientprotocol/claude-agent-acp/dist/index.js', '--global'],
  ['/usr/bin/claude-agent-acp', '--global'],
])('%s is installed again with %s', ([path, place]) => {
  expect(installCommand({ path })).toContain(`npm install ${place} --include=optional`);
});

test('the window names no flag', () => {
  for (const code of Object.keys(REASONS))
    expect(messageFor({ code }, 'window')).not.toMatch(/--\w/);
});
