import { userInfo } from 'node:os';
import { posix } from 'node:path';
import { sendSignal, variablesIn, type Run } from './primitives.ts';
import type { Launch, OpenFiles, RunningProcess, System } from './system.ts';

const PS = '/bin/ps';
const ROW = /^ *(\d+) +(\d+) +(\d+) +(\S+) +(.*)$/gm;
const BEFORE_VARIABLE = / (?=[A-Za-z_][\w.-]*=)/;

/**
 * `ps` joins a program, its arguments and its variables by spaces, and each of them can hold
 * spaces and equals signs. So it is asked for each longer form, and the shorter one is cut off.
 */
async function launchOf(run: Run, pid: number, commandLine: string): Promise<Launch | null> {
  const ask = async (...flags: string[]): Promise<string> =>
    (await run(PS, ['-ww', ...flags, '-p', String(pid)])).trimEnd();
  const [program, whole] = await Promise.all([ask('-o', 'comm='), ask('-E', '-o', 'command=')]);
  if (!program || !commandLine.startsWith(program) || !whole.startsWith(commandLine)) return null;
  return {
    program,
    args: commandLine.slice(program.length).trim(),
    env: variablesIn(whole.slice(commandLine.length).split(BEFORE_VARIABLE)),
  };
}

async function filesOf(run: Run, pid: number): Promise<OpenFiles> {
  const flags = ['-a', '-d', 'cwd,txt', '-Ffn', '-p', String(pid)];
  const listing = await run('/usr/sbin/lsof', flags);
  return {
    workingFolder: /^fcwd\nn(.*)/m.exec(listing)?.[1] ?? '',
    executable: /^ftxt\nn(.*)/m.exec(listing)?.[1] ?? '',
  };
}

async function processesOf(run: Run): Promise<RunningProcess[]> {
  const listing = await run(PS, ['-axww', '-o', 'pid=,ppid=,pgid=,state=,command=']);
  return [...listing.matchAll(ROW)].map(([, id, parent, group, state = '', command = '']) => {
    const pid = Number(id);
    const commandLine = state.startsWith('Z') ? '' : command.trimEnd();
    return {
      pid,
      parent: () => Number(parent),
      group: () => Number(group),
      commandLine: () => commandLine,
      launch: () => launchOf(run, pid, commandLine),
      files: () => filesOf(run, pid),
    };
  });
}

/** A configuration profile can be for the whole machine or for one user. */
async function managedPreferences(run: Run): Promise<string[]> {
  const paths = ['', userInfo().username].map((user) =>
    posix.join('/Library/Managed Preferences', user, 'com.anthropic.claudecode.plist'),
  );
  const texts = await Promise.all(
    paths.map((path) => run('/usr/bin/plutil', ['-convert', 'json', '-o', '-', path])),
  );
  return texts.filter(Boolean);
}

export function macOs(run: Run): System {
  return {
    name: 'macOS',
    processes: () => processesOf(run),
    pollMs: 25,
    killTree: async (leader) => sendSignal(-leader, 'SIGKILL'),
    managedFolder: '/Library/Application Support/ClaudeCode',
    managedPreferences: () => managedPreferences(run),
  };
}
