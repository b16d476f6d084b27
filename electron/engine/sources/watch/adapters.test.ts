import { mkdirSync, rmSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { ADAPTER_NAME, ADAPTER_PACKAGE } from '#shared/pin.ts';
import { Adapters } from './adapters.ts';

const MANIFEST = { name: ADAPTER_PACKAGE, version: '1.0.0', bin: { [ADAPTER_NAME]: 'dist/own' } };
/** It is told apart by a variable that makes no difference to the choice. */
const SCRIPT = 'process.stdin.resume().on("end", () => console.log(process.env.SHLVL));';

function remake({ cwd }) {
  rmSync(cwd, { recursive: true });
  mkdirSync(cwd);
}

test.for([
  ['the same program', 'ahead', {}],
  ['a live watch', 'now', { mode: 'live' }],
  ['a wrapper', 'now', { name: 'wrapper' }],
  ['another variable', 'now', { change: (program) => (program.env.ANTHROPIC_MODEL = 'haiku') }],
  ['a folder that was made anew', 'now', { change: remake }],
  [
    'an upgraded adapter',
    'now',
    { change: (_, operator) => operator.write('dist/own', `${SCRIPT};`) },
  ],
])('%s gets an adapter that was started %s', async ([, when, given], { operator }) => {
  const { mode = 'rehearsal', name = 'own', change } = given;
  operator.write('package.json', MANIFEST);
  const path = operator.write(`dist/${name}`, SCRIPT);
  const programFor = (SHLVL) => ({
    command: 'node',
    args: [path],
    cwd: operator.temporary,
    env: { ...operator.env, SHLVL },
  });
  const adapters = new Adapters({ mode, adapter: { path } });
  adapters.startAhead(programFor('ahead'));
  // A file's times are only as fine as the kernel's clock.
  await sleep(50);

  const program = programFor('now');
  change?.(program, operator);
  const child = adapters.start(program, () => {});
  child.stdin.end();
  expect(await text(child.stdout)).toBe(`${when}\n`);
  await adapters.close();
});
