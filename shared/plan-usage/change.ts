import { z } from 'zod';
import { unique } from '../base/collections.ts';
import { countSchema, timeSchema } from '../base/schemas.ts';
import {
  noticeSchema,
  toNotices,
  type Notice,
  type PossibleWarning,
  type StoredWarning,
} from '../messages/warnings.ts';
import { HOUR, MINUTE } from '../base/time.ts';
import { formatTotal, total } from '../trace/tokens.ts';
import { isOperators, type StoredReading } from './reading.ts';
import { isResetBetween, samplesOf, type Sample } from './reset.ts';

const LONG_GAP = 30 * MINUTE;

/** A meter shows whole percents, so a difference of two readings can be off by this much. */
const RESOLUTION = 1;

export const changeSchema = z.object({
  window: z.string(),
  status: z.enum(['measured', 'below_resolution', 'reset_crossed', 'unreported']),
  min_points: z.number().nullable(),
  max_points: z.number().nullable(),
  source: z.enum(['operator', 'runtime']),
  before_percent: z.number().nullable(),
  after_percent: z.number().nullable(),
  after_taken_at: timeSchema.nullable(),
  caveats: z.array(noticeSchema),
});
export type Change = z.infer<typeof changeSchema>;

type Range = Pick<Change, 'status' | 'min_points' | 'max_points'>;

function rangeOf(before: Sample | undefined, after: Sample | undefined, all: Sample[]): Range {
  const none = { min_points: null, max_points: null };
  if (before && after && isResetBetween(before, after, all)) {
    return { status: 'reset_crossed', ...none };
  }
  if (typeof before?.percent !== 'number' || typeof after?.percent !== 'number') {
    return { status: 'unreported', ...none };
  }
  const rise = after.percent - before.percent;
  const points = (offset: number): number => Math.round((rise + offset) * 100) / 100;
  const least = Math.max(0, points(-RESOLUTION));
  return {
    status: least > 0 ? 'measured' : 'below_resolution',
    min_points: least,
    max_points: points(RESOLUTION),
  };
}

/** Requests of this machine's Claude Code that were not a live run's own. */
export const otherActivitySchema = z.array(z.object({ at: z.number(), tokens: countSchema }));
export type OtherActivity = z.infer<typeof otherActivitySchema>;

/** For those between two times. */
export function otherActivityWarning(
  { other_activity = [] }: RunSpan,
  from: string,
  to: string,
): PossibleWarning {
  const between = other_activity.filter(({ at }) => at >= Date.parse(from) && at <= Date.parse(to));
  const tokens = formatTotal(total(between.map((one) => one.tokens)));
  return between.length > 0 && { code: 'other_activity', count: between.length, tokens };
}

/** What a change needs to know of the run that it is about. */
interface RunSpan {
  started_at: string;
  ended_at: string | null;
  account_idle: boolean;
  other_activity?: OtherActivity;
  notices: StoredWarning[];
  kind: string;
  options: { mode: string };
}

function caveatsOf(run: RunSpan, before: StoredReading, after: StoredReading): Notice[] {
  const gap = Date.parse(after.taken_at) - Date.parse(before.taken_at);
  const apart =
    gap < 2 * HOUR
      ? { count: Math.round(gap / MINUTE), unit: 'minute' }
      : { count: Math.round(gap / HOUR), unit: 'hour' };
  const brackets =
    before.taken_at <= (run.ended_at ?? after.taken_at) &&
    after.taken_at >= run.started_at &&
    gap >= 0;
  const { mode } = run.options;
  return toNotices([
    mode !== 'live' && {
      code: 'not_live',
      what: run.kind === 'import' ? 'An import' : `A ${mode}`,
    },
    (before.stale || after.stale) && { code: 'stale_reading' },
    gap > LONG_GAP && { code: 'long_gap', ...apart },
    !brackets && { code: 'outside_run' },
    !run.account_idle && { code: 'account_not_paused' },
    otherActivityWarning(run, before.taken_at, after.taken_at),
    ...run.notices.filter(({ code }) => code === 'activity_unchecked'),
  ]);
}

/**
 * The change in each window, once for every "after" reading, latest first. The operator's own
 * readings, typed or pasted from the same display, come before the runtime's and never mix with them.
 * `others` are readings from outside the run, which can only prove a reset.
 */
export function changesOf(
  run: RunSpan,
  readings: StoredReading[],
  others: StoredReading[] = [],
): Change[] {
  const latestFirst = readings.toSorted(
    (a, b) => b.taken_at.localeCompare(a.taken_at) || b.id - a.id,
  );
  const pairs = (['operator', 'runtime'] as const).map((source) => {
    const own = latestFirst.filter(
      (reading) => isOperators(reading.source) === (source === 'operator'),
    );
    return {
      source,
      before: own.find(({ phase }) => phase === 'before'),
      afters: own.filter(({ phase }) => phase === 'after'),
    };
  });
  const pair =
    pairs.find(({ before, afters }) => before && afters.length > 0) ??
    pairs.find(({ before, afters }) => before ?? afters.length > 0);
  if (!pair) return [];

  const { source, before, afters } = pair;
  return (afters.length > 0 ? afters : [undefined]).flatMap((after) => {
    const ids = unique(
      [before, after].flatMap((reading) => reading?.windows.map(({ id }) => id) ?? []),
    );
    return ids.map((id) => {
      const [from, to] = [before, after].map((one) => one && samplesOf([one], id)[0]);
      return {
        window: id,
        ...rangeOf(from, to, samplesOf([...readings, ...others], id)),
        source,
        before_percent: from?.percent ?? null,
        after_percent: to?.percent ?? null,
        after_taken_at: after?.taken_at ?? null,
        caveats: before && after && from && to ? caveatsOf(run, before, after) : [],
      };
    });
  });
}
