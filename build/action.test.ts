// The GitHub Action's script, with the variables that its action.yml and a runner give it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { REBUILDER, ROOT } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';

test('it is green only for a pass, and never shows an earlier run’s report', async ({
  operator,
}) => {
  const [summary, junit] = ['summary.md', 'out/junit.xml'].map((name) => join(operator.home, name));
  async function step(inputs) {
    operator.write('summary.md', '');
    Object.assign(
      operator.env,
      {
        SCENARIO: `node "${REBUILDER}" '{"queries":2}'`,
        RELEASE: '',
        RUNTIME_ENV: '',
        JUNIT: junit,
        GITHUB_STEP_SUMMARY: summary,
      },
      inputs,
    );
    const { exitCode } = await operator.start(join(ROOT, '.github/actions/watch/watch.sh'), []);
    const counts = existsSync(junit)
      ? /failures="\d+" errors="\d+"/.exec(readFileSync(junit, 'utf8'))[0]
      : null;
    return [exitCode, readFileSync(summary, 'utf8').split('\n')[0], counts];
  }
  expect(await step({})).toEqual([
    1,
    '## ACP Qualify: Failed (rehearsal)',
    'failures="1" errors="0"',
  ]);
  expect(await step({ RUNTIME_ENV: 'A=1\r\nCLAUDE_CODE_TOTAL_TOKENS_REMINDER=off\r\n' })).toEqual([
    0,
    '## ACP Qualify: Passed (rehearsal)',
    'failures="0" errors="0"',
  ]);
  expect(await step({ RUNTIME_ENV: 'NO_VALUE' })).toEqual([
    2,
    expect.stringContaining('could not start'),
    null,
  ]);
  expect(await step({ SCENARIO: 'no-such-client' })).toEqual([
    3,
    expect.stringContaining('Inconclusive'),
    'failures="0" errors="1"',
  ]);
});
