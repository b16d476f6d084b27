import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import type { RateLimit } from '../trace/kept-sdk.ts';
import { metersOf, type Meters } from './meters.ts';
import type { Reading, Source } from './reading.ts';

const creditsSchema = z.object({ extra_usage: z.object({ is_enabled: z.boolean() }) });

export interface PlanState {
  credits: CreditsSwitch;
  reading: Reading | null;
  /** The meters that are no known window. They are for the screen, and are never stored. */
  left_out?: string[];
}

export const UNKNOWN_PLAN_STATE: PlanState = { credits: 'unknown', reading: null };

function toReading(source: Source, { windows, problems }: Meters, now: Date): Reading | null {
  if (windows.length === 0) return null;
  return {
    source,
    taken_at: now.toISOString(),
    windows: windows.slice(0, LIMITS.windows),
    // Claude Code can answer a query from a copy that is up to an hour old, without saying so.
    stale: source === 'runtime',
    note: '',
    ...(problems.length > 0 && { problems: problems.slice(0, LIMITS.windows) }),
  };
}

function creditsOf(limits: unknown): CreditsSwitch {
  const isEnabled = creditsSchema.safeParse(limits).data?.extra_usage.is_enabled;
  if (isEnabled === undefined) return 'unknown';
  return isEnabled ? 'on' : 'off';
}

/** Reads the `rate_limits` of Claude Code's answer to `get_usage`. */
export function planStateOf(limits: unknown, now: Date): PlanState {
  const meters = metersOf(limits, 1);
  // That meter belongs to the credits, which are reported by themselves.
  const left_out = meters.left_out.filter((name) => name !== 'extra_usage');
  return {
    credits: creditsOf(limits),
    reading: toReading('runtime', meters, now),
    ...(left_out.length > 0 && { left_out }),
  };
}

/** An event gives fractions, where a query gives percents. */
export function readingOfEvent({ unifiedWindows }: RateLimit, now: Date): Reading | null {
  return toReading('rate_limit_event', metersOf(unifiedWindows, 100), now);
}

export const creditsSwitchSchema = z.enum(['on', 'off', 'unknown']);

export type CreditsSwitch = z.infer<typeof creditsSwitchSchema>;
