// A child's process group: the child, and everything that it started.
import { spawn } from 'node:child_process';
import { processIds, statusOf } from './linux.ts';
import { sendSignal } from './primitives.ts';

/**
 * Runs a script if this process dies first, even by SIGKILL: the shell's input then closes.
 * Returns the way to call it off.
 */
function afterDeath(script: string, ...args: string[]): () => void {
  const watchdog = spawn('/bin/sh', ['-c', `read _; ${script}`, 'sh', ...args], {
    detached: true,
    env: { PATH: '/usr/bin:/bin' },
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  return () => watchdog.kill('SIGKILL');
}

/** It waits a moment, so that the programs which write there are gone. Windows leaves it to the next start. */
export function guardFolder(
  path: string,
  platform: NodeJS.Platform = process.platform,
): () => void {
  return platform === 'win32' ? () => {} : afterDeath('sleep 0.3; rm -rf -- "$1"', path);
}

const leaders = new Set<number>();

function signalGroups(signal: 'SIGSTOP' | 'SIGCONT'): void {
  for (const leader of leaders) sendSignal(-leader, signal);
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
 * Suspends a group with this process, and kills it if this process dies first. On Windows a
 * Node.js process takes its direct children with it, so the adapter goes and Claude Code after it.
 */
export function guardGroup(
  leader: number | undefined,
  platform: NodeJS.Platform = process.platform,
): () => void {
  if (leader === undefined || platform === 'win32') return () => {};
  const dismiss = afterDeath(`kill -s KILL -- -${leader}`);
  if (leaders.size === 0) process.on('SIGTSTP', suspendTogether).on('SIGCONT', resumeTogether);
  leaders.add(leader);
  return () => {
    dismiss();
    leaders.delete(leader);
    if (leaders.size === 0) process.off('SIGTSTP', suspendTogether).off('SIGCONT', resumeTogether);
  };
}

/** Dead orphans still take signals until they are reaped, which in a container can be never. */
export function holdsOnlyZombies(
  leader: number | undefined,
  platform: NodeJS.Platform = process.platform,
): boolean {
  if (platform !== 'linux') return false;
  return processIds()
    .map(statusOf)
    .every(({ group, isDead }) => group !== leader || isDead);
}
