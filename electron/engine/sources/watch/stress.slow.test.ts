// --stress, on the real adapters.
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ADAPTER, REBUILDER, realAgent } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';

const EVERYDAY = {
  tools: ['Read'],
  thinking: { type: 'adaptive' },
  systemPrompt: { type: 'preset', preset: 'claude_code' },
};
const client = (habits = {}) => [
  'node',
  REBUILDER,
  JSON.stringify({ history: 'resume', queries: 2, options: [EVERYDAY], ...habits }),
];

async function makeProject(operator) {
  operator.write('.claude/CLAUDE.md', 'Be brief.');
  operator.write('project/README.md', '# The pantry');
  await operator.start('git', ['init', '-q'], '', 'project');
}

async function stressed(operator, command, ...flags) {
  const args = ['watch', '--stress', '--json', ...flags, '--', ...command];
  const report = JSON.parse((await operator.cli(args, '', 'project')).stdout);
  const grid = Object.fromEntries(report.stress.map(({ event, result }) => [event, result]));
  return { report, grid };
}

const SURVIVED = {
  restart: 'survived',
  tool_call: 'survived',
  thinking: 'survived',
  git_status: 'survived',
  claude_md: 'survived',
  new_day: 'survived',
};

test('one run shows three faults of the pinned adapter, and the newest has none', async ({
  operator,
}) => {
  await makeProject(operator);
  const before = operator.snapshot();
  const pinned = await stressed(operator, client({ queries: 3 }), '--adapter', ADAPTER);
  expect(pinned.grid).toEqual({
    ...SURVIVED,
    git_status: 'lost',
    claude_md: 'lost',
    new_day: 'lost',
  });
  expect(pinned.report.findings).toMatchObject(
    [/puts the git status/, /puts CLAUDE\.md/, /puts the date/].map((cause) => ({
      message: expect.stringMatching(cause),
      requests: [3, 5],
      projected: { history_tokens: 50_000 },
    })),
  );

  const newest = await stressed(
    operator,
    client({ queries: 3 }),
    '--adapter',
    realAgent('claude-agent-acp'),
  );
  expect([newest.report.verdict, newest.grid]).toEqual(['passed', SURVIVED]);
  expect(operator.snapshot()).toEqual(before);
  expect(operator.leaks()).toEqual([]);

  const { stdout } = await operator.cli(['export', pinned.report.id, '--with-text']);
  expect(stdout).toMatch(
    /\{\+\?\? acp-qualify-edit-1[^]*The rehearsal made edit 1[^]*Today's date/,
  );
});

test('an event that never reached Claude Code is not said to be survived', async ({ operator }) => {
  mkdirSync(join(operator.home, 'project'));
  const bare = { thinking: { type: 'disabled' }, settingSources: [] };
  const restarted = await stressed(operator, client({ options: [bare] }));
  expect(restarted.grid).toEqual({
    restart: 'survived',
    tool_call: 'not_reached',
    thinking: 'not_reached',
    git_status: 'not_reached',
    claude_md: 'not_reached',
    new_day: 'lost',
  });

  await makeProject(operator);
  const { report, grid } = await stressed(operator, client({ queries: 1, questions: 3 }));
  const unreached = Object.keys(grid).filter((event) => grid[event] === 'not_reached');
  expect([report.verdict, unreached]).toEqual([
    'passed',
    ['restart', 'git_status', 'claude_md', 'new_day'],
  ]);
});

test('a client that drops thinking from its history is told so beside its other faults', async ({
  operator,
}) => {
  await makeProject(operator);
  const { grid } = await stressed(
    operator,
    client({ history: 'attachments', mistake: 'thinking' }),
  );
  expect(grid).toMatchObject({ thinking: 'lost', tool_call: 'survived', git_status: 'lost' });
});

test('an event that another miss hid is not said to be survived', async ({ operator }) => {
  await makeProject(operator);
  const { grid } = await stressed(
    operator,
    client({ options: [EVERYDAY, { ...EVERYDAY, model: 'claude-sonnet-5' }] }),
  );
  expect(grid).toMatchObject({
    restart: 'lost',
    git_status: 'not_reached',
    claude_md: 'not_reached',
    new_day: 'not_reached',
  });
});

test('the file in the working tree is gone after the console is killed', async ({ operator }) => {
  await makeProject(operator);
  const added = () =>
    readdirSync(join(operator.home, 'project')).filter((name) => name.startsWith('acp-qualify'));
  const watching = operator.cli(
    ['watch', '--stress', '--', ...client({ pauseMs: 60_000 })],
    '',
    'project',
  );
  await expect.poll(added, { timeout: 60_000 }).toHaveLength(1);
  process.kill(watching.pid, 'SIGKILL');
  await expect.poll(added, { timeout: 10_000 }).toEqual([]);
  await watching;
});

test('it is refused for a live watch, before any question', async ({ operator }) => {
  const { exitCode, stderr } = await operator.cli([
    'watch',
    '--mode',
    'live',
    '--stress',
    '--',
    'true',
  ]);
  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringContaining('--stress only works in a rehearsal'),
  ]);
});
