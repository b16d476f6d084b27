// Follows all that a watched client starts, on a terminal too, and ends it with the watch or the
// console: what outlived those would find the real adapter. It also ends the client at once if that
// starts Claude Code where the watch does not reach.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { runningProcesses, type RunningProcess } from '../platform/process-table.ts';

export interface ToClientGuard {
  /** NAME=value, which the client's descendants inherit. A daemon keeps it, and loses its parent. */
  mark: string;
  /** Once the client has started. */
  pid?: number;
  /** Claude Code may run with one of these variables, or in `home` if it names no other folder. */
  confinement: { variables: string[]; home: string } | null;
}

/** Claude Code takes several times as long to get to its first request. */
const POLL_MS = 100;
const GRACE_MS = 1_000;

const BINARY = /(?:^|\/)(?:claude|claude\/versions\/[\d.]+)$/;
const SCRIPT = /claude-(?:agent-sdk|code)\/cli\.js$/;
const ASKS_NO_MODEL = /^(?:auth|mcp|--version|-v|--help)$/;

let orders: ToClientGuard | undefined;
const [own, foreign] = [new Set<number>(), new Set<number>()];

function descendants(): RunningProcess[] {
  const running = runningProcesses();
  const alive = new Set(running.map(({ pid }) => pid));
  for (const known of [own, foreign])
    for (const pid of known) if (!alive.has(pid)) known.delete(pid);
  for (const { pid, parent, has } of running) {
    if (own.has(pid) || !orders) continue;
    if (pid === orders.pid || own.has(parent) || (!foreign.has(pid) && has(orders.mark)))
      own.add(pid);
    else foreign.add(pid);
  }
  return running.filter(({ pid }) => own.has(pid));
}

function hasEscaped({ words, has }: RunningProcess): boolean {
  const [program = '', ...args] = words();
  const isRuntime = BINARY.test(program) || args.slice(0, 2).some((arg) => SCRIPT.test(arg));
  if (!isRuntime || args.some((arg) => ASKS_NO_MODEL.test(arg))) return false;
  const { variables, home } = orders?.confinement ?? {};
  const isConfined =
    variables?.some(has) || (home && has(`HOME=${home}`) && !has('CLAUDE_CONFIG_DIR='));
  // One that has just ended shows no environment.
  return !isConfined && words()[0] === program;
}

function signalAll(signal: NodeJS.Signals): number {
  const processes = descendants();
  for (const { pid } of processes) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has just ended.
    }
  }
  return processes.length;
}

async function endAll(): Promise<never> {
  signalAll('SIGTERM');
  for (let waited = 0; waited < GRACE_MS && descendants().length > 0; waited += POLL_MS / 5)
    await sleep(POLL_MS / 5);
  signalAll('SIGKILL');
  process.exit();
}

setInterval(() => {
  if (!descendants().some(hasEscaped)) return;
  process.stdout.write('escaped\n');
  signalAll('SIGKILL');
}, POLL_MS);
process.stdout.on('error', () => {});
createInterface({ input: process.stdin })
  .on('line', (line) => (orders = JSON.parse(line) as ToClientGuard))
  .on('close', () => void endAll());
process.stdout.write('ready\n');
