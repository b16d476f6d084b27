import { expect } from 'vitest';
import { REBUILDER } from '#fixtures/operator.ts';
import { serveRegistry, useRealRegistry } from '#fixtures/registry.ts';
import { test } from '#fixtures/test.ts';

const RELEASES = {
  '0.1.0': 'keeps',
  '0.2.0': 'keeps',
  '0.3.0': 'crashes',
  '0.4.0': 'keeps',
  '0.5.0': 'loses',
  '0.6.0': 'loses',
};

test('a stopped bisect goes on, steps around a broken release and names the block', async ({
  operator,
}) => {
  const registry = await serveRegistry(operator, RELEASES);
  const args = ['bisect', '0.1.0', '0.6.0', '--json'];
  const first = operator.cli(args);
  first.stderr.on(
    'data',
    (text) => String(text).includes('Rehearsing 0.6.0') && process.kill(first.pid, 'SIGINT'),
  );
  const stopped = await first;
  expect(stopped.exitCode).toBe(130);

  const { stdout, exitCode } = await operator.cli([...args, '--resume']);
  const survey = JSON.parse(stdout);
  expect([exitCode, survey.last_good, survey.first_bad]).toEqual([0, '0.4.0', '0.5.0']);
  // The one run that there was is an end, and so is checked again.
  expect(survey.steps[0].run).not.toBe(JSON.parse(stopped.stdout).steps[0].run);
  expect(survey.steps.map(({ verdict }) => verdict)).toEqual([
    'passed',
    'failed',
    'inconclusive',
    'passed',
    'failed',
  ]);
  expect(survey.change.join()).toContain('changed here, in the system prompt');
  expect(registry.downloads).not.toContain('0.2.0');
  expect(await operator.leftovers()).toEqual([]);
});

test('a resumed search uses no earlier trial if the scenario has changed', async ({ operator }) => {
  await serveRegistry(operator, RELEASES);
  const script = operator.write('scenario.sh', `node '${REBUILDER}' '{"queries":2}'`);
  const args = ['sweep', '0.1.0', '0.2.0', '--json'];
  const first = operator.cli([...args, '--', 'sh', script]);
  first.stderr.on(
    'data',
    (text) => String(text).includes('Rehearsing 0.2.0') && process.kill(first.pid, 'SIGINT'),
  );
  expect(JSON.parse((await first).stdout)).toMatchObject({
    cancelled: true,
    steps: { 0: { verdict: 'failed' } },
  });

  operator.write(
    'scenario.sh',
    `CLAUDE_CODE_TOTAL_TOKENS_REMINDER=off node '${REBUILDER}' '{"queries":2}'`,
  );
  const { stdout, stderr } = await operator.cli([...args, '--resume', '--', 'sh', script]);
  expect(stderr).toContain('earlier trials are not reused');
  expect(JSON.parse(stdout).steps).toMatchObject([
    { verdict: 'passed', is_reused: false },
    { verdict: 'passed', is_reused: false },
  ]);
  expect(operator.context.store.searches.list()).toHaveLength(1);
});

test('ends that do not differ as stated give no pair', async ({ operator }) => {
  await serveRegistry(operator, RELEASES);
  const { stdout, exitCode } = await operator.cli(['bisect', '0.5.0', '0.6.0', '--json']);
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([3, { last_good: null, first_bad: null }]);
});

test('real releases with no --version, no raw messages or no token count pass a sweep', async ({
  operator,
}) => {
  useRealRegistry(operator);
  const { stdout } = await operator.cli(['sweep', '0.24.2', '0.31.0', '0.60.0', '--json']);
  expect(JSON.parse(stdout).steps).toMatchObject(
    ['2.1.84', '2.1.119', '2.1.215'].map((claude_code) => ({
      claude_code,
      verdict: 'passed',
      reuse: 1,
      unasked_requests: 0,
    })),
  );
});

test('a sweep ends at a client that uses no relay, and exits 3', async ({ operator }) => {
  await serveRegistry(operator, RELEASES);
  const { stdout, exitCode } = await operator.cli([
    'sweep',
    '0.1.0',
    '0.2.0',
    '--json',
    '--',
    'true',
  ]);
  expect([exitCode, JSON.parse(stdout).steps.map(({ version }) => version)]).toEqual([
    3,
    ['0.1.0'],
  ]);
});
