import { expect } from 'vitest';
import { ROOT } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { programText } from '../context/program-text.ts';
import { Guard } from './guard.ts';

test('the guard’s text fits into a command line on Windows', () => {
  const quoted = programText({ packageRoot: ROOT }, 'guard').replace(/["\\]/g, '\\$&');
  expect(quoted.length).toBeLessThan(32_000);
});

test('a job whose guard is killed is stopped, and its children with it', async ({ operator }) => {
  const faults = [];
  const guard = await Guard.start(operator.context, { kind: 'unnested' }, ({ code }) =>
    faults.push(code),
  );
  const child = guard.startChild({
    command: 'sleep',
    args: ['600'],
    env: operator.env,
    cwd: operator.home,
  });
  const { stdout } = await operator.start('pgrep', [
    '-P',
    String(process.pid),
    '-f',
    'input-type=commonjs',
  ]);
  process.kill(Number(stdout), 'SIGKILL');
  expect((await child.exit).description).toContain('SIGKILL');
  expect(faults).toEqual(['internal_error']);
});
