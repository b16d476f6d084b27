// This machine's processes, as far as the operator may see them. Windows gives none.
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, readlinkSync } from 'node:fs';

export interface RunningProcess {
  pid: number;
  parent: number;
  /** These two are read when they are asked for. */
  words: () => string[];
  /** Whether its environment began with this, written as NAME=value or NAME=. */
  has: (variable: string) => boolean;
}

/** A process can end, or belong to someone else. */
function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

function fromProc(): RunningProcess[] {
  return readdirSync('/proc').flatMap((name) => {
    const read = (file: string): string =>
      orEmpty(() => readFileSync(`/proc/${name}/${file}`, 'utf8'));
    const stat = /^\d+$/.test(name) ? read('stat') : '';
    const [state, parent] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (!stat || state === 'Z') return [];
    const has = (variable: string): boolean => `\0${read('environ')}`.includes(`\0${variable}`);
    return {
      pid: Number(name),
      parent: Number(parent),
      words: () => read('cmdline').split('\0'),
      has,
    };
  });
}

/** ps joins the words and the environment by spaces, so a path with one in it is split too. */
function fromPs(): RunningProcess[] {
  const listing = orEmpty(() =>
    execFileSync('ps', ['axeww', '-o', 'pid=,ppid=,command='], {
      encoding: 'utf8',
      maxBuffer: 2 ** 26,
    }),
  );
  return [...listing.matchAll(/^ *(\d+) +(\d+) (.*)$/gm)].map(([, pid, parent, rest = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    words: () => rest.replace(/ [A-Z_]+=.*/, '').split(/ (?=[-/])/),
    has: (variable) => rest.includes(` ${variable}`),
  }));
}

export function runningProcesses(platform: NodeJS.Platform = process.platform): RunningProcess[] {
  if (platform === 'win32') return [];
  return platform === 'linux' ? fromProc() : fromPs();
}

export function workingFolderOf(pid: number): string {
  if (process.platform === 'linux') return orEmpty(() => readlinkSync(`/proc/${pid}/cwd`));
  const listing = orEmpty(() =>
    execFileSync('lsof', ['-a', '-d', 'cwd', '-Fn', '-p', String(pid)], { encoding: 'utf8' }),
  );
  return /^n(.*)/m.exec(listing)?.[1] ?? '';
}
