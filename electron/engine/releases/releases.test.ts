// The operator's real npm, against a registry on loopback.
import { readFileSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { serveRegistry } from '#fixtures/registry.ts';
import { test } from '#fixtures/test.ts';
import { tryLock } from '../store/lock.ts';

const json = async (operator, ...args) =>
  JSON.parse((await operator.cli(['--json', ...args])).stdout);

test('two installs at once download once, and offline the release still runs', async ({
  operator,
}) => {
  const registry = await serveRegistry(operator, { '0.9.0': 'keeps', '0.10.0': 'keeps' });
  await Promise.all([1, 2].map(() => operator.cli(['releases', 'install', 'v0.10.0'])));
  expect(registry.downloads).toEqual(['0.10.0']);
  expect(await json(operator, 'releases')).toMatchObject([
    { version: '0.9.0', installed: false, bytes: null },
    { version: '0.10.0', installed: true },
  ]);
  registry.close();
  const check = (version) =>
    json(operator, 'check', '--mode=rehearsal', '--candidate', '--release', version);
  expect(await check('0.10.0')).toMatchObject({ ready: true, runtime: { adapter: '0.10.0' } });
  expect(await check('0.9.0')).toMatchObject({ error: { code: 'npm_failed' } });
  expect((await operator.cli(['bisect', '0.9.0', '0.10.0'])).exitCode).toBe(4);
  await operator.cli(['releases', 'remove', '0.10.0']);
  expect(await json(operator, 'releases')).toEqual([]);
});

test('a cancelled install leaves nothing, and one in progress cannot be taken for whole', async ({
  operator,
}) => {
  const registry = await serveRegistry(operator, { '0.9.0': 'hangs' });
  const installing = operator.cli(['releases', 'install', '0.9.0']);
  await expect.poll(() => registry.downloads).toEqual(['0.9.0']);
  expect(await json(operator, 'releases')).toMatchObject([{ installed: false }]);
  process.kill(installing.pid, 'SIGINT');
  expect((await installing).exitCode).toBe(130);
  expect(readdirSync(join(operator.home, '.cache/acp-qualify/releases/partial'))).toEqual([]);
});

test('past the size limit, the release used longest ago goes, unless it is in use', async ({
  operator,
}) => {
  await serveRegistry(operator, { '0.9.0': 'keeps' });
  const folder = '.cache/acp-qualify/releases';
  for (const [used, version] of ['0.1.0', '0.2.0', '0.3.0'].entries())
    utimesSync(
      operator.write(`${folder}/${version}/release.json`, { claude_code: null, bytes: 1.5e9 }),
      used,
      used,
    );
  const letGo = tryLock(join(operator.home, folder, 'locks/0.1.0'), 'shared');
  await operator.cli(['releases', 'install', '0.9.0']);
  expect((await operator.cli(['releases', 'remove', '0.1.0'])).stderr).toContain('is in use');
  letGo();
  expect((await json(operator, 'releases')).map(({ version }) => version)).toEqual([
    '0.1.0',
    '0.3.0',
    '0.9.0',
  ]);
});

test.for([
  [['releases', 'install', '../..'], 'must be a version'],
  [['run', '--release', 'newest'], 'must be a version'],
  [['run', '--release', '0.9.0', '--release', '0.10.0'], 'Give either one --release'],
  [['sweep', '0.9.0', '--mode', 'live'], 'rehearsal'],
  [['sweep', '0.9.0', '--grow', '1', '--', 'true'], '--grow is only for the built-in cases'],
  [['bisect', '0.9.0'], 'Name two releases'],
])('%j is refused', async ([args, message], { operator }) => {
  const { exitCode, stderr } = await operator.cli(args);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('under a version manager’s shim, which needs the real home, a rehearsal is ready', async ({
  operator,
}) => {
  operator.write('.tool-versions', 'nodejs');
  operator.write(
    'shims/node',
    `#!/bin/sh\n[ -e "$HOME/.tool-versions" ] && exec '${process.execPath}' "$@"`,
  );
  operator.env.PATH = `${join(operator.home, 'shims')}:${operator.env.PATH}`;
  expect(await json(operator, 'check', '--mode=rehearsal')).toMatchObject({ ready: true });
});

test('a release whose folder holds another version is installed anew', async ({ operator }) => {
  const { downloads } = await serveRegistry(operator, { '0.9.0': 'keeps' });
  await operator.cli(['releases', 'install', '0.9.0']);
  const manifest =
    '.cache/acp-qualify/releases/0.9.0/node_modules/@agentclientprotocol/claude-agent-acp/package.json';
  operator.write(
    manifest,
    readFileSync(join(operator.home, manifest), 'utf8').replace('0.9.0', '0.76.0'),
  );
  await operator.cli(['releases', 'install', '0.9.0']);
  expect([
    downloads[0],
    JSON.parse(readFileSync(join(operator.home, manifest), 'utf8')).version,
  ]).toEqual(['0.9.0', '0.9.0']);
});
