// A child's process group: the child, and everything that it started.
import { spawn } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';

const leaders = new Set<number>();

function signalGroups(signal: 'SIGSTOP' | 'SIGCONT'): void {
  for (const leader of leaders) {
    try {
      process.kill(-leader, signal);
    } catch {
      // The group has just ended.
    }
  }
}

/** Ctrl-Z reaches only this process's own group, and would leave the others sending unwatched. */
function suspendTogether(): void {
  signalGroups('SIGSTOP');
  process.kill(process.pid, 'SIGSTOP');
}

function resumeTogether(): void {
  signalGroups('SIGCONT');
}

/**
 * Suspends a group with this process, and kills it if this process dies first, even by SIGKILL:
 * the shell's input then closes.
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
  if (leaders.size === 0) process.on('SIGTSTP', suspendTogether).on('SIGCONT', resumeTogether);
  leaders.add(leader);
  return () => {
    watchdog.kill('SIGKILL');
    leaders.delete(leader);
    if (leaders.size === 0) process.off('SIGTSTP', suspendTogether).off('SIGCONT', resumeTogether);
  };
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
