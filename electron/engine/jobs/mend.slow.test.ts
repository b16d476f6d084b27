// Real clients on real releases, through the built command.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { acpxScenario } from '#fixtures/acpx.ts';
import { ADAPTER, ADAPTERS, REBUILDER, realAgent } from '#fixtures/operator.ts';
import { useRealRegistry } from '#fixtures/registry.ts';
import { test } from '#fixtures/test.ts';

const rebuilder = (habits = {}) => ['node', REBUILDER, JSON.stringify({ queries: 2, ...habits })];

async function mend(operator, command, ...flags) {
  const { stdout, exitCode } = await operator.cli(['mend', '--json', ...flags, '--', ...command]);
  const result = JSON.parse(stdout);
  expect(operator.leaks(stdout)).toEqual([]);
  expect(result.markdown).not.toMatch(/quince|pantry/i);
  return { ...result, exitCode, fix: result.trials[result.best] };
}

test(
  'acpx with a changed file is mended by two variables, and by one release',
  { timeout: 600_000 },
  async ({ operator }) => {
    useRealRegistry(operator);
    operator.write('project/notes.txt', 'Jam');
    await operator.start('git', ['init', '-q', join(operator.home, 'project')]);
    const [shell, flag, script] = acpxScenario('touch new.txt');
    const command = [shell, flag, `cd project; rm -f new.txt; ${script}`];
    const { exitCode, fix, trials, tidied, markdown } = await mend(
      operator,
      command,
      '--adapter',
      ADAPTER,
      '--release',
      '0.77.0',
    );
    expect([exitCode, fix]).toMatchObject([
      0,
      { release: '0.77.0', runtime_env: [], lost_tokens: 0 },
    ]);
    expect(trials).toContainEqual(
      expect.objectContaining({
        release: null,
        verdict: 'passed',
        runtime_env: [
          'ANTHROPIC_MODEL=claude-opus-5[1m]',
          'CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1',
        ],
      }),
    );
    expect(trials.length).toBeLessThanOrEqual(6);
    expect(trials[tidied].unasked_tokens).toBe(0);
    expect(markdown).toMatch(
      /Use adapter 0\.77\.0[^]*export CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1[^]*no longer includes the git status[^]*"title"/,
    );
    expect(operator.context.store.runs.report(fix.run).verdict).toBe('passed');
  },
);

test('a client that rebuilds is mended on 0.76.0 by a variable, also after a kill', async ({
  operator,
}) => {
  const command = [...rebuilder(), '--api-key', 'hunter2-hunter2'];
  const killed = operator.cli(['mend', '--', ...command]);
  killed.stderr.on(
    'data',
    (text) =>
      String(text).includes('Rehearsing your client with') && process.kill(killed.pid, 'SIGKILL'),
  );
  expect((await killed).signal).toBe('SIGKILL');

  const { exitCode, fix, trials, before, control, markdown } = await mend(
    operator,
    command,
    '--resume',
    '--with-text',
  );
  // Of the two runs that had failed, the later one is checked again.
  expect([before.is_reused, control.is_reused]).toEqual([true, false]);
  expect(markdown).toContain('--api-key [token]');
  expect(readFileSync(join(operator.dataDir, 'store.sqlite')).includes('hunter2')).toBe(false);
  expect([exitCode, trials.map(({ is_repeat }) => is_repeat), fix.runtime_env]).toEqual([
    0,
    [false, true],
    ['CLAUDE_CODE_TOTAL_TOKENS_REMINDER=off'],
  ]);
  expect(operator.context.store.searches.list()).toMatchObject([
    { kind: 'mend', conclusion: { code: 'passes', best: 2 } },
  ]);
});

test('and on 0.117.1 by the lines that its transcript lacks', async ({ operator }) => {
  operator.write('CLAUDE.md', 'Keep the quince jam in the pantry.');
  const { exitCode, fix, markdown } = await mend(
    operator,
    rebuilder({ queries: 3 }),
    '--adapter',
    realAgent('claude-agent-acp'),
  );
  expect([exitCode, fix]).toMatchObject([
    0,
    { changes: [{ type: 'transcript_lines' }], lost_tokens: 0 },
  ]);
  expect(markdown).toMatch(
    /After the first user line[^]*"type":"environment"[^]*"content":"<content>"[^]*After each later user line/,
  );
  expect(markdown).not.toContain(operator.root);
});

test.for(ADAPTERS)('nothing is claimed for a clock on %s', async ([, adapter], { operator }) => {
  const { exitCode, best, untested, markdown } = await mend(
    operator,
    rebuilder({ mistake: 'clock' }),
    '--adapter',
    adapter,
  );
  expect([exitCode, best, untested[0]]).toEqual([
    1,
    null,
    expect.stringMatching(/A date, a time.*Block \d+ changed here, in the system prompt/),
  ]);
  // Neither the command nor a prompt is quoted without --with-text.
  expect(markdown).not.toMatch(/rebuilder\.ts|\[-/);
});

test('a scenario that fails only the first time is reported as that', async ({ operator }) => {
  const script = `[ -e ran ] && export CLAUDE_CODE_TOTAL_TOKENS_REMINDER=off; touch ran; exec "$@"`;
  const { exitCode, trials, obstacle } = await mend(operator, [
    'sh',
    '-c',
    script,
    'sh',
    ...rebuilder(),
  ]);
  expect([exitCode, trials, obstacle]).toEqual([
    3,
    [],
    expect.stringContaining('is not repeatable'),
  ]);
});
