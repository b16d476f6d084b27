// Checks the user's statement that the account was paused, against this machine's other requests.
import { ALL_TIME } from '#shared/audit/span.ts';
import { isOtherVendors } from '#shared/base/models.ts';
import type { OtherActivity } from '#shared/plan-usage/change.ts';
import type { Reading } from '#shared/plan-usage/reading.ts';
import { spendsPlan } from '#shared/run/record.ts';
import { COUNTERS, total } from '#shared/trace/tokens.ts';
import type { Context } from '../context/context.ts';
import type { UsedRequest } from '../store/requests.ts';
import { readChangedFiles, scopeOf } from './read-changed.ts';
import { rejudge } from './rejudge.ts';

/** `isWhole` is false if there can be more. That must not cost a run its result. */
export async function requestsSince(
  context: Context,
  from: number,
): Promise<{ requests: UsedRequest[]; isWhole: boolean }> {
  const query = { paths: [], span: { ...ALL_TIME, from } };
  try {
    const { hasUnread } = await readChangedFiles(context, query, {
      signal: new AbortController().signal,
    });
    rejudge(context.store);
    const all = context.store.requests.list(scopeOf(context, query));
    const requests = all.filter(({ model }) => !isOtherVendors(model));
    return { requests, isWhole: !hasUnread };
  } catch {
    return { requests: [], isWhole: false };
  }
}

export function activityOf(requests: UsedRequest[]): OtherActivity {
  return requests.map((request) => ({
    at: Number(request.at),
    tokens: total(COUNTERS.map((counter) => request[counter])).value,
  }));
}

/** For a reading that the user adds to a finished run. What happened during the run is known. */
export async function noteLaterActivity(
  context: Context,
  id: string,
  added: Reading,
): Promise<void> {
  const { runs, readings } = context.store;
  const run = runs.get(id);
  if (!spendsPlan(run)) return;
  const [start, end] = [Date.parse(run.started_at), Date.parse(run.ended_at ?? '')];
  const times = [added, ...readings.ofRun(id)].map(({ taken_at }) => Date.parse(taken_at));
  const { requests, isWhole } = await requestsSince(context, Math.min(start, ...times));
  const notices = run.notices.filter(({ code }) => code !== 'activity_unchecked');
  if (!isWhole) notices.push({ code: 'activity_unchecked' });
  if (!isWhole && requests.length === 0) {
    runs.update({ ...run, notices });
    return;
  }
  const isDuring = ({ at }: OtherActivity[number]): boolean => at >= start && at <= end;
  const during = run.other_activity?.filter(isDuring) ?? [];
  const outside = activityOf(requests).filter((request) => !isDuring(request));
  runs.update({ ...run, notices, other_activity: [...during, ...outside] });
}
