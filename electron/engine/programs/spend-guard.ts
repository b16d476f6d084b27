// Ends a live run's runtimes when the console cannot: while that is stopped, stuck or dead. The
// console removes each request's file as it counts it, so the files that lie there are uncounted.
import { readdirSync, watch } from 'node:fs';
import { createInterface } from 'node:readline';

/** Each message says all that the guard needs, and that the console is alive. */
export interface ToGuard {
  /** How many more requests may leave. */
  remaining: number;
  /** The process group of each adapter, with the folder of its log. */
  adapters: { leader: number; folder: string }[];
}

export type GuardReport = 'request_limit' | 'console_stalled';

const SILENCE_MS = 4_000;

let latest: ToGuard = { remaining: Infinity, adapters: [] };
const watched = new Set<string>();

function tell(report: GuardReport | 'ready'): void {
  process.stdout.write(`${report}\n`);
}

function endAll(why: GuardReport): void {
  if (latest.adapters.length > 0) tell(why);
  for (const { leader } of latest.adapters.splice(0)) {
    try {
      process.kill(process.platform === 'win32' ? leader : -leader, 'SIGKILL');
    } catch {
      // It has just ended.
    }
  }
}

/** A folder goes when its adapter has ended, a moment before the console says so. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function count(): void {
  const names = latest.adapters.flatMap(
    ({ folder }) => unlessGone(() => readdirSync(folder)) ?? [],
  );
  if (names.filter((name) => name.endsWith('.request.json')).length > latest.remaining)
    endAll('request_limit');
}

const silence = setTimeout(() => endAll('console_stalled'), SILENCE_MS);
process.stdout.on('error', () => {});
createInterface({ input: process.stdin })
  .on('line', (line) => {
    latest = JSON.parse(line) as ToGuard;
    silence.refresh();
    for (const { folder } of latest.adapters.filter((one) => !watched.has(one.folder))) {
      watched.add(folder);
      unlessGone(() => watch(folder, count).on('error', () => {}));
    }
  })
  .on('close', () => {
    endAll('console_stalled');
    process.exit();
  });
tell('ready');
