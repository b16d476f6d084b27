import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ADAPTER, ROOT } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { ADAPTER_PACKAGE } from '#shared/base/pin.ts';
import { check } from '../jobs/check.ts';
import { adapterProgram } from './adapter.ts';
import { npmInstallAt } from './npm-install.ts';

const SCRIPT = `node_modules/${ADAPTER_PACKAGE}/dist/index.js`;

test('an install’s packages name the versions that its commands print', async ({ operator }) => {
  const { adapter, claude_code } = npmInstallAt(ADAPTER);
  expect((await operator.start(ADAPTER, ['--version'])).stdout).toBe(adapter);
  expect((await operator.start(ADAPTER, ['--cli', '--version'])).stdout).toBe(
    `${claude_code} (Claude Code)`,
  );
  expect(npmInstallAt(operator.script({}))).toBeNull();
});

test('an install that lacks Claude Code is not passed on its packages’ word', async ({
  operator,
}) => {
  const sdk = 'node_modules/@anthropic-ai/claude-agent-sdk';
  operator.write(`${sdk}/package.json`, { claudeCodeVersion: '2.1.257' });
  operator.write(`${sdk}/index.js`, '');
  operator.write(join(SCRIPT, '../../package.json'), {
    name: ADAPTER_PACKAGE,
    version: '0.76.0',
    bin: { 'claude-agent-acp': 'dist/index.js' },
  });
  const adapter = operator.script({ claudeCode: null }, SCRIPT);
  expect(npmInstallAt(adapter).claude_code).toBe('2.1.257');
  expect(npmInstallAt(operator.script({}, join(SCRIPT, '../../scripts/wrapper.js')))).toBeNull();
  const choice = { mode: 'live', candidate: false, adapter };
  const { checks } = await check(operator.context, choice, {
    signal: new AbortController().signal,
  });
  expect(checks.flatMap(({ fault }) => fault?.code ?? [])).toEqual(['runtime_missing']);
});

test('npm’s .cmd file is passed over for its script, and any other is run', ({ operator }) => {
  symlinkSync(join(ROOT, 'node_modules'), join(operator.home, 'node_modules'));
  const call = `"%_prog%"  "%dp0%\\${SCRIPT.replaceAll('/', '\\')}" %*`;
  const path = operator.write('claude-agent-acp.CMD', `@ECHO off\r\n${call}\r\n`);
  const launchOf = (adapter) => adapterProgram({ path: adapter }, {}, '');
  expect(launchOf(path)).toMatchObject({ command: 'node', args: [join(operator.home, SCRIPT)] });
  expect(npmInstallAt(path)).toEqual(npmInstallAt(ADAPTER));

  // An installed release is named without the ending.
  operator.write('release.cmd', `@ECHO off\r\n${call}\r\n`);
  expect(launchOf(join(operator.home, 'release'))).toMatchObject({ command: 'node' });

  const wrapper = operator.write('wrapper.cmd', 'set A=1\r\nclaude-agent-acp %*\r\n');
  expect(launchOf(wrapper)).toMatchObject({ command: wrapper, args: [] });
});
