// Follows every process that a job starts. It ends a Claude Code that breaks the job's rule, ends
// the spending when the console cannot, and leaves nothing running once the job or the console ends.
import { watch } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault } from '#shared/messages/fault.ts';
import { Family } from '../guard/family.ts';
import { Inspector } from '../guard/inspector.ts';
import type { GuardReport, Orders } from '../guard/orders.ts';
import { tallyFault } from '../guard/tally.ts';
import { SYSTEM } from '../platform/current.ts';
import { sendSignal, orUndefined } from '../platform/primitives.ts';
import type { RunningProcess } from '../platform/system.ts';

const SILENCE_MS = 4_000;
const GRACE_MS = 1_000;
const LISTING_TRIES = 3;

const inspector = new Inspector(trip);
const killings: Promise<unknown>[] = [];
const watchedFolders = new Set<string>();
let orders: Orders | undefined;
let members: RunningProcess[] = [];
let hasTripped = false;
let isOver = false;

function tell(report: GuardReport): void {
  process.stdout.write(`${JSON.stringify(report)}\n`);
}

function endSpending(): void {
  for (const pid of inspector.claudeCodes) sendSignal(pid, 'SIGKILL');
  for (const pid of orders?.children.splice(0) ?? []) killings.push(SYSTEM.killTree(pid));
}

/** The report goes first, so that the console knows why its children are ending. */
function trip(fault: Fault | null): void {
  if (!fault) return;
  if (!hasTripped) tell(fault);
  hasTripped = true;
  endSpending();
}

function checkTally(): void {
  if (orders?.tally) trip(tallyFault(orders.tally));
}

const silence = setTimeout(() => {
  if (orders?.tally?.logs.length) trip({ code: 'console_stalled' });
}, SILENCE_MS);

function takeOrders(line: string): void {
  orders = JSON.parse(line) as Orders;
  silence.refresh();
  for (const { folder } of orders.tally?.logs ?? []) {
    if (watchedFolders.has(folder)) continue;
    watchedFolders.add(folder);
    orUndefined(() => watch(folder, checkTally).on('error', () => {}));
  }
}

/** A list that lacks the guard itself has failed. */
async function listProcesses(): Promise<RunningProcess[]> {
  if (!SYSTEM.processes) return [];
  for (let tries = 0; tries < LISTING_TRIES; tries += 1) {
    const running = await SYSTEM.processes();
    if (running.some(({ pid }) => pid === process.pid)) return running;
  }
  throw new Error('No process is listed');
}

function giveUp(error: unknown): void {
  const detail = `ACP Qualify cannot list this machine’s processes (${String(error)})`;
  trip({ code: 'system_unsupported', detail });
  for (const { pid } of members) sendSignal(pid, 'SIGKILL');
}

/** Gives the job's processes that are still running. */
async function look(family: Family): Promise<RunningProcess[]> {
  if (!orders) return [];
  const { children, client, mark, rule } = orders;
  family.adopt(client === undefined ? children : [client, ...children]);
  members = await family.among(await listProcesses(), mark);
  inspector.look(members, rule).catch(giveUp);
  if (hasTripped || isOver) endSpending();
  return members.filter((member) => member.commandLine() !== '');
}

async function endAll(family: Family): Promise<void> {
  let left = await look(family);
  for (const { pid } of left) sendSignal(pid, 'SIGTERM');
  const deadline = Date.now() + GRACE_MS;
  // A process can start another as it ends, so the killing is repeated.
  while (left.length > 0 && Date.now() < deadline + GRACE_MS) {
    await sleep(SYSTEM.pollMs);
    left = await look(family);
    if (Date.now() > deadline) for (const { pid } of left) sendSignal(pid, 'SIGKILL');
  }
}

async function guard(): Promise<void> {
  const before = await listProcesses();
  const own = before.find(({ pid }) => pid === process.pid);
  if (own && !(await own.launch())?.env.LC_ALL) throw new Error('No variables are shown');
  const family = new Family(before.filter((one) => one !== own));
  tell('ready');
  while (!isOver) {
    checkTally();
    await look(family);
    await sleep(SYSTEM.pollMs);
  }
  await endAll(family);
}

process.stdout.on('error', () => {});
createInterface({ input: process.stdin })
  .on('line', takeOrders)
  .on('close', () => (isOver = true));
void guard()
  .catch(giveUp)
  .then(() => Promise.all(killings))
  .then(() => process.stdout.write('', () => process.exit()));
