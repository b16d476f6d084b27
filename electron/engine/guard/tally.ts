// The guard's own check of a live run's count, which holds while the console is stopped or stuck.
import { readdirSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import type { Fault } from '#shared/messages/fault.ts';
import { orUndefined } from '../platform/primitives.ts';
import { DEBUG_FILE, SIDE_QUERY, isRequestFile, readDebugLog } from './log-folder.ts';
import type { Tally } from './orders.ts';

/** Claude Code goes on in silence when it cannot write its logs, so it is ended before then. */
const LEAST_FREE_BYTES = 1024 * 1024;

type Log = Tally['logs'][number];

/** The console removes each file as it counts it, so the files that lie there are uncounted. */
function uncountedIn({ folder, debugOffset }: Log): number {
  const files = orUndefined(() => readdirSync(folder)) ?? [];
  const { sources } = readDebugLog(join(folder, DEBUG_FILE), debugOffset);
  const sideQueries = sources.filter((source) => source === SIDE_QUERY);
  return files.filter(isRequestFile).length + sideQueries.length;
}

function isFull({ folder }: Log): boolean {
  const disk = orUndefined(() => statfsSync(folder));
  return disk !== undefined && disk.bavail * disk.bsize < LEAST_FREE_BYTES;
}

export function tallyFault({ remaining, logs }: Tally): Fault | null {
  if (logs.length === 0) return null;
  if (logs.some(isFull))
    return { code: 'count_unreliable', detail: 'The disk that holds the temporary folder is full' };
  const uncounted = logs.reduce((sum, log) => sum + uncountedIn(log), 0);
  return uncounted > remaining ? { code: 'request_limit' } : null;
}
