// Which of your readings a run starts with. Only a run that sends a request uses a reading up.
import { MINUTE } from '#shared/base/time.ts';
import { WAITING_MINUTES, isOperators, type StoredReading } from '#shared/plan-usage/reading.ts';
import { spendsPlan, type RunRecord } from '#shared/run/record.ts';
import { BEFORE_NEXT_RUN } from '../store/readings.ts';
import type { Store } from '../store/store.ts';
import type { RunStart } from '../trace/recorder.ts';

function isOwnBefore({ source, phase }: StoredReading): boolean {
  return isOperators(source) && phase === 'before';
}

function isUsedUp({ readings, runs }: Store, reading: StoredReading): boolean {
  return readings
    .withCopies(reading)
    .some(({ run }) => run !== null && runs.report(run).requests.begun > 0);
}

/** The reading that a live run would start with now. A newer reading supersedes an older one. */
export function waitingReading(store: Store): StoredReading | undefined {
  const since = new Date(Date.now() - WAITING_MINUTES * MINUTE).toISOString();
  const newest = store.readings.between(since).findLast(isOwnBefore);
  return newest && !isUsedUp(store, newest) ? newest : undefined;
}

/** The reading that the front chose, unless it was deleted. Otherwise a live run takes the waiting one. */
export function readingBefore(store: Store, run: RunRecord, { readingId }: RunStart): RunStart {
  try {
    const chosen = readingId === undefined ? undefined : store.readings.find(readingId);
    const reading = chosen ?? (spendsPlan(run) ? waitingReading(store) : undefined);
    return { readingId: reading?.id };
  } catch {
    // The run meets the same fault of the store at once, and says so in its report.
    return { readingId };
  }
}

/** Takes your unused readings out of a run that is about to be deleted. */
export function rescueReadings(store: Store, run: RunRecord): void {
  if (!spendsPlan(run)) return;
  for (const reading of store.readings.ofRun(run.id).filter(isOwnBefore))
    if (!isUsedUp(store, reading)) store.readings.save({ ...reading, ...BEFORE_NEXT_RUN });
}
