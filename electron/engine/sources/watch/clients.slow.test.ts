// Clients as they come: each starts its adapter, or Claude Code, in its own way.
import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect } from 'vitest';

import { ADAPTER, ADAPTERS, CLI, REBUILDER, ROOT, realAgent } from '#fixtures/operator.ts';
import { useRealRegistry } from '#fixtures/registry.ts';
import { test } from '#fixtures/test.ts';
import { isMainConversation } from '#shared/requests/request.ts';

const RESUMING = `node "${REBUILDER}" '{"queries":2,"history":"resume"}'`;
const SDK_APP = join(ROOT, 'fixtures/clients/sdk-app.ts');
const LIVE = ['--mode=live', '--credits=off', '--candidate'];
const outcomes = ({ model_requests }) =>
  model_requests.filter(isMainConversation).map(({ outcome }) => outcome);

describe.for(ADAPTERS)('with %s', ([version, adapter]) => {
  const project = dirname(dirname(dirname(adapter)));

  test.for([
    ['rehearsal', []],
    ['live', LIVE],
  ])(
    'a project under npm test is watched on its own adapter: %s',
    async ([mode, flags], { operator }) => {
      operator.write('package.json', {
        scripts: { test: `node -p 'process.title' && ${RESUMING}` },
      });
      symlinkSync(join(project, 'node_modules'), join(operator.home, 'node_modules'));
      operator.env.NODE_OPTIONS = '--title=mine';
      const { report, stderr } = await operator.watch(['npm', 'test'], ...flags);
      expect([report.verdict, report.runtime.adapter, report.runtime.adapter_source]).toEqual([
        'passed',
        version,
        'client',
      ]);
      expect(stderr).toMatch(/^mine$/m);
      expect(operator.standIn.requests).toHaveLength(mode === 'live' ? 2 : 0);
    },
  );

  test('an Agent SDK program is judged in a rehearsal, and reaches no host', async ({
    operator,
  }) => {
    const { report } = await operator.watch(['node', SDK_APP, project]);
    expect([report.verdict, report.runtime.adapter, outcomes(report)]).toEqual([
      'passed',
      null,
      ['unjudged', 'hit'],
    ]);
    expect(report.runtime.claude_code).toMatch(/^2\.1\./);
    expect(operator.standIn.hosts).toEqual([]);
  });

  test('live, it is ended before it spends', async ({ operator }) => {
    const { report } = await operator.watch(['node', SDK_APP, project], ...LIVE);
    expect([report.reason.code, operator.standIn.requests]).toEqual(['runtime_unguarded', []]);
    expect(report.reason.message).toContain('import');
  });
});

test('a program with no adapter gets the watch’s variables', async ({ operator }) => {
  const { report } = await operator.watch(
    ['node', SDK_APP, ROOT],
    '--runtime-env=FORCE_PROMPT_CACHING_5M=1',
  );
  expect(report.findings.map(({ kind }) => kind)).toContain('short_lifetime');
});

test(
  'acpx’s built-in agent is watched on the adapter that it fetches, or on a chosen one',
  { timeout: 400_000 },
  async ({ operator }) => {
    useRealRegistry(operator);
    const scenario = ['sh', join(ROOT, 'docs/acpx.sh')];
    const own = (await operator.watch(scenario)).report;
    expect([own.runtime.adapter, own.runtime.adapter_source, ...outcomes(own)]).toEqual([
      '0.76.0',
      'client',
      'unjudged',
      'miss',
    ]);
    const chosen = (await operator.watch(scenario, '--adapter', realAgent('claude-agent-acp')))
      .report;
    expect([chosen.runtime.adapter, ...outcomes(chosen)]).toEqual(['0.117.1', 'unjudged', 'hit']);
  },
);

test('ACP version 2 is judged in a rehearsal, and refused live before its first prompt', async ({
  operator,
}) => {
  const watching = (...flags) =>
    operator.watch(
      ['node', join(ROOT, 'fixtures/clients/version-2.ts')],
      '--adapter',
      realAgent('claude-agent-acp'),
      ...flags,
    );
  const { report } = await watching();
  expect([report.verdict, ...outcomes(report)]).toEqual(['passed', 'unjudged', 'hit']);
  expect([(await watching(...LIVE)).report.reason.code, operator.standIn.requests]).toEqual([
    'protocol_unsupported',
    [],
  ]);
});

test('an adapter that is already running in the folder is named, and nothing begins', async ({
  operator,
}) => {
  const daemon = operator.start('sh', [
    '-c',
    `until [ -e over ]; do sleep 0.1; done | "${ADAPTER}"`,
  ]);
  await expect
    .poll(async () => (await operator.watch(['touch', 'began'])).report.reason.code)
    .toBe('adapter_running');
  const { report } = await operator.watch(['sh', '-c', RESUMING], '--beside-running-adapter');
  operator.write('over', '');
  await daemon;
  expect([report.verdict, report.warnings.map(({ code }) => code)]).toEqual([
    'passed',
    expect.arrayContaining(['adapter_running']),
  ]);
});

test.for([
  ['a timeout', '--timeout=3', 'sleep 600'],
  ['a killed console', '', 'kill -9 $PPID; sleep 600'],
])(
  'on a terminal, no descendant of the client outlives %s',
  async ([, flag, end], { operator }) => {
    operator.write('client.sh', `(trap '' HUP TERM; exec setsid sleep 654) & sleep 1; ${end}`);
    await operator.start('script', [
      '-qec',
      `node "${CLI}" --data-dir data watch ${flag} -- sh client.sh; sleep 3`,
      '/dev/null',
    ]);
    const { stdout } = await operator.start('ps', ['axeww']);
    expect(
      stdout
        .split('\n')
        .filter(
          (line) =>
            line.includes('sleep 6') && line.includes(operator.root) && !line.includes('axeww'),
        ),
    ).toEqual([]);
  },
);

test.for([
  [['no-such-client'], 'The program no-such-client was not found'],
  [['true', '&&', 'true'], 'The command does not run in a shell'],
  [['sh', '-c', 'exit 7'], 'exit code was 7'],
])('%j is explained', async ([command, message], { operator }) => {
  const { report } = await operator.watch(command);
  expect([report.reason.code, report.reason.message]).toEqual([
    'client_failed',
    expect.stringContaining(message),
  ]);
});

test('a client under a home folder with a space is not named after the user', async ({
  operator,
}) => {
  const { report } = await operator.watch([operator.write('bin/my client', '#!/bin/sh')]);
  const missing = (await operator.watch([join(operator.home, 'bin/absent')])).report;
  expect([report.client.name, missing.client.name, missing.reason.detail]).toEqual([
    'my client',
    'absent',
    'The program absent was not found',
  ]);
});

test('the adapter is caught under its first name, through npx', async ({ operator }) => {
  useRealRegistry(operator);
  operator.write(
    'bin/claude-agent-acp',
    '#!/bin/sh\nexec npx --yes @zed-industries/claude-code-acp@0.16.2',
  );
  const { report } = await operator.watch([
    'sh',
    '-c',
    `PATH="$PWD/bin:$PATH" node "${REBUILDER}" '{"queries":1,"questions":2}'`,
  ]);
  expect([report.verdict, report.runtime.adapter, report.runtime.adapter_source]).toEqual([
    'passed',
    '0.16.2',
    'client',
  ]);
});
