// The built command on a terminal, and on a full disk.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CLI } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';

/** `script` gives the command a terminal of its own. */
function onTerminal(operator, line, input, columns = 0) {
  operator.env.TERM = 'xterm';
  const command = `stty cols ${columns}; node "${CLI}" ${line}`;
  return operator.start('script', ['-qec', command, '/dev/null'], input);
}

test('colour is for terminals, and NO_COLOR turns it off', async ({ operator }) => {
  expect((await onTerminal(operator, 'run')).stdout).toContain('\u001b[32mPassed');
  operator.env.NO_COLOR = '1';
  expect((await onTerminal(operator, 'run')).stdout).not.toContain('\u001b');
});

test('a terminal gets sentences at its own width, and commands whole', async ({ operator }) => {
  operator.env.NO_COLOR = '1';
  const lines = (await onTerminal(operator, 'run', '', 90)).stdout.split('\r\n');
  const commands = lines.filter((line) => line.includes('acp-qualify.cjs'));
  expect(commands).toEqual([expect.stringMatching(/--log$/), expect.stringMatching(/md$/)]);
  expect(lines.filter((line) => line.length > 90 && !commands.includes(line))).toEqual([]);
  expect((await operator.cli(['run'])).stdout).toMatch(
    /^ {2}- This run did not test a conversation that grows.*--grow 2 to test that\.$/m,
  );
});

test('on a terminal, a live run says what it sends and asks first', async ({ operator }) => {
  const line = `run --mode live --repeat 2 --adapter "${operator.script({})}"`;
  const refused = await onTerminal(operator, line, '\n');
  expect([refused.exitCode, refused.stdout]).toEqual([
    4,
    expect.stringContaining('sends 4 model requests'),
  ]);
});

test('output that cannot be written says so', async ({ operator }) => {
  await operator.cli(['run']);
  const line = `node "${CLI}" --data-dir data export last > /dev/full`;
  const { exitCode, stderr } = await operator.start('sh', ['-c', line]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('ENOSPC')]);
});

test('a full disk is found before spending', async ({ operator }) => {
  mkdirSync(join(operator.dataDir, 'locks'), { recursive: true });
  symlinkSync('/dev/full', join(operator.dataDir, 'locks/space'));
  const report = await operator.run({}, { adapter: operator.script({}) });
  expect(report).toMatchObject({ verdict: 'blocked', reason: { code: 'store_unwritable' } });
  expect(operator.agentLog()).toEqual([]);
});
