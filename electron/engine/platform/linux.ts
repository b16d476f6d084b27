import { readFileSync, readdirSync, readlinkSync } from 'node:fs';
import { sendSignal, orUndefined, variablesIn } from './primitives.ts';
import type { RunningProcess, System } from './system.ts';

function read(pid: number, file: string): string {
  return orUndefined(() => readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? '';
}

function targetOf(pid: number, link: string): string {
  return orUndefined(() => readlinkSync(`/proc/${pid}/${link}`)) ?? '';
}

export function processIds(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger);
}

export function statusOf(pid: number): { isDead: boolean; parent: number; group: number } {
  const stat = read(pid, 'stat');
  // The program's name stands in brackets before these fields, and can hold any character.
  const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { isDead: !stat || state === 'Z', parent: Number(parent), group: Number(group) };
}

function wordsOf(pid: number): string[] {
  return read(pid, 'cmdline').split('\0').filter(Boolean);
}

function processAt(pid: number): RunningProcess {
  return {
    pid,
    parent: () => statusOf(pid).parent,
    group: () => statusOf(pid).group,
    commandLine: () => wordsOf(pid).join(' '),
    async launch() {
      const [program, ...args] = wordsOf(pid);
      const env = variablesIn(read(pid, 'environ').split('\0'));
      const isSameProgram = wordsOf(pid)[0] === program;
      return program && isSameProgram ? { program, args: args.join(' '), env } : null;
    },
    files: async () => ({ workingFolder: targetOf(pid, 'cwd'), executable: targetOf(pid, 'exe') }),
  };
}

export const LINUX: System = {
  name: 'Linux',
  processes: async () => processIds().map(processAt),
  pollMs: 20,
  killTree: async (leader) => sendSignal(-leader, 'SIGKILL'),
  managedFolder: '/etc/claude-code',
  managedPreferences: async () => [],
};
