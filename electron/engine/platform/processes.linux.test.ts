import { realpathSync } from 'node:fs';
import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { holdsOnlyZombies } from './group.ts';
import { LINUX } from './linux.ts';

test('only Linux can tell that a group has nothing left', () => {
  const noGroup = 2 ** 30;
  const answers = ['linux', 'darwin', 'win32'].map((one) => holdsOnlyZombies(noGroup, one));
  expect(answers).toEqual([true, false, false]);
});

test('a process is listed with its parent, words, variables and files', async ({ operator }) => {
  const child = operator.start('/bin/sh', ['-c', 'exec /bin/sleep 60']);
  const found = (await LINUX.processes()).find(({ pid }) => pid === child.pid);
  await expect.poll(found.launch).toMatchObject({
    program: '/bin/sleep',
    args: '60',
    env: { HOME: operator.home },
  });
  expect([found.parent(), await found.files()]).toEqual([
    process.pid,
    { workingFolder: operator.home, executable: realpathSync('/bin/sleep') },
  ]);
  child.kill();
  await child;
  expect([found.commandLine(), await found.launch()]).toEqual(['', null]);
});
