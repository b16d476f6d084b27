// What macOS hides: the variables of its own shells, and of a process that has changed its title.
import { expect, test } from 'vitest';
import { Family } from './family.ts';
import { Inspector } from './inspector.ts';
import { MARK_VARIABLE } from './orders.ts';

const MARKED = { [MARK_VARIABLE]: 'job' };

function running(pid, parent, commandLine, env = {}, group = pid) {
  const [program, ...args] = commandLine.split(' ');
  return {
    pid,
    parent: () => parent,
    group: () => group,
    commandLine: () => commandLine,
    launch: async () => ({ program, args: args.join(' '), env }),
  };
}

const LAUNCHD = running(1, 0, 'launchd');
const idsIn = async (family, ...processes) =>
  (await family.among([LAUNCHD, ...processes], 'job')).map(({ pid }) => pid);

test('a Claude Code is found below an orphaned shell that shows no variables, and no other user’s', async () => {
  const family = new Family([LAUNCHD]);
  const shell = running(10, 1, '/bin/sh');
  expect(await idsIn(family, shell)).toEqual([]);
  const ours = running(11, 10, 'claude -p hi', MARKED);
  const theirs = running(12, 10, 'claude -p hi', { HOME: '/Users/zoe' });
  expect(await idsIn(family, shell, ours, theirs)).toEqual([11]);
});

test('an orphan belongs to the job by a member’s process group, and never by the terminal’s', async () => {
  const family = new Family([LAUNCHD]);
  family.adopt([10, 20]);
  const client = running(20, 1, 'node', MARKED, 5);
  await idsIn(family, running(10, 1, '/bin/zsh'), client);
  const orphan = running(11, 1, '/bin/sleep', {}, 10);
  const pager = running(21, 1, '/usr/bin/less', {}, 5);
  expect(await idsIn(family, orphan, client, pager)).toEqual([11, 20]);
});

test('a Claude Code keeps its verdict when it changes its title or forks, and its child gets its own', async () => {
  const faults = [];
  const inspector = new Inspector(({ code }) => faults.push(code));
  const rule = { kind: 'counted', logsFolder: '/logs' };
  const logged = { OTEL_LOG_RAW_API_BODIES: 'file:/logs/0' };
  await inspector.look([running(10, 1, 'node /claude-agent-sdk/cli.js --verbose', logged)], rule);
  const titled = running(10, 1, 'claude');
  await inspector.look([titled], rule);
  await inspector.look([titled, running(11, 10, 'claude')], rule);
  await inspector.look([titled, running(11, 10, 'claude')], rule);
  expect([faults, inspector.claudeCodes]).toEqual([[], [10]]);
  await inspector.look([titled, running(11, 10, 'claude -p hi', { CLAUDECODE: '1' })], rule);
  expect(faults).toEqual(['runtime_unguarded']);
});
