// A child's process group: the child, and everything that it started.
import { spawn } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';

/**
 * Kills a group if this process dies first, even by SIGKILL: the shell's input then closes.
 * Windows does the same by itself, through the job object that Node.js puts children in.
 * Returns the way to call it off.
 */
export function guardGroup(leader: number | undefined): () => void {
  if (leader === undefined || process.platform === 'win32') return () => {};
  const watchdog = spawn('/bin/sh', ['-c', `read _; kill -s KILL -- -${leader}`], {
    detached: true,
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  return () => watchdog.kill('SIGKILL');
}

function runsInGroup(pid: string, leader: number | undefined): boolean {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const [state, , group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return Number(group) === leader && state !== 'Z';
  } catch {
    return false;
  }
}

/** Dead orphans still take signals until they are reaped, which in a container can be never. */
export function holdsOnlyZombies(leader: number | undefined): boolean {
  if (process.platform !== 'linux') return false;
  return !readdirSync('/proc').some((name) => /^\d+$/.test(name) && runsInGroup(name, leader));
}
