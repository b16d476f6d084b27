// Each system's branch, as far as it can be run on another.
import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';

/** Runs code beside the module in a process that is then killed. */
async function dieAfter(operator, code) {
  const module = JSON.stringify(new URL('group.ts', import.meta.url));
  const script = `import * as group from ${module}; ${code}; process.kill(process.pid, 'SIGKILL');`;
  return operator.start('node', ['--input-type=module', '--eval', script]);
}

test('a killed console’s folder goes on macOS, and waits for the next start on Windows', async ({
  operator,
}) => {
  const [kept, removed] = ['win32', 'darwin'].map((name) => operator.write(name, ''));
  await dieAfter(
    operator,
    `group.guardFolder('win32', 'win32'); group.guardFolder('darwin', 'darwin')`,
  );
  await expect.poll(() => existsSync(removed)).toBe(false);
  expect(existsSync(kept)).toBe(true);
});

test.for([
  ['darwin', '1'],
  ['win32', '0'],
])('on %s a group has %s listeners for Ctrl-Z', async ([platform, count], { operator }) => {
  const code = `const dismiss = group.guardGroup(process.pid, '${platform}');
    console.log(String(process.listenerCount('SIGTSTP'))); dismiss()`;
  expect((await dieAfter(operator, code)).stdout).toBe(count);
});
