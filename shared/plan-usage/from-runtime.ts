import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import type { RateLimit } from '../trace/kept-sdk.ts';
import { metersOf, type Meters } from './meters.ts';
import type { Reading, Source } from './reading.ts';

const creditsSchema = z.object({ extra_usage: z.object({ is_enabled: z.boolean() }) });

export interface PlanState {
  credits: CreditsSwitch;
  reading: Reading | null;
}

export const UNKNOWN_PLAN_STATE: PlanState = { credits: 'unknown', reading: null };

function toReading(source: Source, { windows, problems }: Meters, now: Date): Reading | null {
  if (windows.length === 0) return null;
  return {
    source,
    taken_at: now.toISOString(),
    windows: windows.slice(0, LIMITS.windows),
    // The runtime can answer a query from a copy that is up to an hour old, without saying so.
    stale: source === 'runtime',
    note: '',
    ...(problems.length > 0 && { problems: problems.slice(0, LIMITS.windows) }),
  };
}

/** Reads the `rate_limits` of the runtime's answer to `get_usage`. */
export function planStateOf(limits: unknown, now: Date): PlanState {
  const isEnabled = creditsSchema.safeParse(limits).data?.extra_usage.is_enabled;
  return {
    credits: isEnabled === undefined ? 'unknown' : isEnabled ? 'on' : 'off',
    reading: toReading('runtime', metersOf(limits, 1), now),
  };
}

/** An event gives fractions, where a query gives percents. */
export function readingOfEvent({ unifiedWindows }: RateLimit, now: Date): Reading | null {
  return toReading('rate_limit_event', metersOf(unifiedWindows, 100), now);
}

export const creditsSwitchSchema = z.enum(['on', 'off', 'unknown']);

export type CreditsSwitch = z.infer<typeof creditsSwitchSchema>;
