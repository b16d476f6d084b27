// macOS and Windows, on output in the forms that their tools' manuals give. Neither has been run.
import { expect, test } from 'vitest';
import { claudeCodeArguments } from '../guard/claude-code.ts';
import { liveRefusal, watchRefusal } from '../guard/refusals.ts';
import { macOs } from './macos.ts';
import { windows } from './windows.ts';

const CLAUDE = '/Users/zoe/Library/Application Support/Zed/sdk-darwin-arm64/claude';
const COMMAND = `${CLAUDE} -p set A=1 please`;
const VARIABLES =
  '__CFBundleIdentifier=dev.zed.Zed npm_config_cache=/Users/zoe/.npm HOME=/Users/Zoë Q https_proxy=';

/** Answers a command by the first key that it holds. */
function printing(outputs) {
  return async (command, args) => {
    const line = [command, ...args].join(' ');
    return Object.entries(outputs).find(([key]) => line.includes(key))?.[1] ?? '';
  };
}

const MAC = {
  'pid=,ppid=,pgid=,state=,command=': [
    '    1     0     1 Ss   /sbin/launchd',
    `  712     1   700 S+   ${COMMAND}`,
    '99998   712   700 Z    <defunct>',
    '',
  ].join('\n'),
  '-o comm= -p 712': `${CLAUDE}\n`,
  '-E -o command= -p 712': `${COMMAND} ${VARIABLES}\n`,
  lsof: `p712\nfcwd\nn/Users/Zoë Q/jam\nftxt\nn${CLAUDE}\nftxt\nn/usr/lib/dyld\n`,
};

test('ps gives each process its parent, and a dead one no command', async () => {
  const running = await macOs(printing(MAC)).processes();
  expect(running.map((one) => [one.pid, one.parent(), one.group(), one.commandLine()])).toEqual([
    [1, 0, 1, '/sbin/launchd'],
    [712, 1, 700, COMMAND],
    [99998, 712, 700, ''],
  ]);
});

test('a Claude Code is known whatever its path, its words and its first variable hold', async () => {
  const [, claude] = await macOs(printing(MAC)).processes();
  const launch = await claude.launch();
  expect(claudeCodeArguments(launch)).toBe('-p set A=1 please');
  expect(launch.env).toEqual({
    __CFBundleIdentifier: 'dev.zed.Zed',
    npm_config_cache: '/Users/zoe/.npm',
    HOME: '/Users/Zoë Q',
    https_proxy: '',
  });
  expect(await claude.files()).toEqual({ workingFolder: '/Users/Zoë Q/jam', executable: CLAUDE });
});

test('a process that becomes another program between two calls of ps is not mistaken for either', async () => {
  const changed = { ...MAC, '-E -o command= -p 712': `/bin/sh -c true ${VARIABLES}\n` };
  const [, claude] = await macOs(printing(changed)).processes();
  expect(await claude.launch()).toBeNull();
});

test('managed preferences are read from a profile, and from the registry', async () => {
  const json = '{"env":{"DISABLE_PROMPT_CACHING":"1"}}';
  const profile = { '/Library/Managed Preferences/com.anthropic.claudecode.plist': json };
  const key = String.raw`HKEY_LOCAL_MACHINE\SOFTWARE\Policies\ClaudeCode`;
  const registry = { HKLM: `\r\n${key}\r\n    Settings    REG_SZ    ${json}\r\n\r\n` };
  expect(await macOs(printing(profile)).managedPreferences()).toEqual([json]);
  expect(await windows(printing(registry)).managedPreferences()).toEqual([json]);
});

test('Windows ends an adapter together with all that it started', async () => {
  const commands = [];
  await windows(async (...command) => String(commands.push(command))).killTree(712);
  expect(commands).toEqual([['taskkill', ['/PID', '712', '/T', '/F']]]);
});

test('Windows refuses the jobs that the guard cannot hold there, and macOS none', () => {
  const refusals = (system) =>
    [
      watchRefusal(system),
      liveRefusal(system, { command: 'node' }, false),
      liveRefusal(system, { command: 'node' }, true),
      liveRefusal(system, { command: String.raw`C:\wrapper.cmd` }, false),
    ].map((fault) => fault?.code ?? null);
  const refused = 'system_unsupported';
  expect(refusals(windows(printing({})))).toEqual([refused, null, refused, refused]);
  expect(refusals(macOs(printing({})))).toEqual([null, null, null, null]);
});
