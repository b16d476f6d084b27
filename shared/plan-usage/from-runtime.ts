import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import type { CreditsSwitch } from '../run/record.ts';
import { lenient, wireAmount, type RateLimit } from '../wire/sdk-message.ts';
import { windowIdSchema, type PlanWindow, type Reading, type Source } from './reading.ts';

const meterSchema = z.object({
  utilization: wireAmount,
  resets_at: lenient(z.iso.datetime({ offset: true })),
});

/** The `rate_limits` of the runtime's answer to `get_usage`. */
export const rateLimitsSchema = z.object({
  five_hour: lenient(meterSchema),
  seven_day: lenient(meterSchema),
  seven_day_opus: lenient(meterSchema),
  seven_day_sonnet: lenient(meterSchema),
  model_scoped: lenient(z.array(meterSchema.extend({ display_name: z.string() }))),
  extra_usage: lenient(z.object({ is_enabled: z.boolean() })),
});

export interface PlanState {
  credits: CreditsSwitch;
  reading: Reading | null;
}

export const UNKNOWN_PLAN_STATE: PlanState = { credits: 'unknown', reading: null };

function toWindow(
  name: string,
  percent: number | null | undefined,
  resets: string | number | null | undefined,
): PlanWindow {
  return {
    id: name.toLowerCase().replace('seven_day_', 'seven_day:'),
    used_percent: typeof percent === 'number' ? Math.round(percent * 100) / 100 : null,
    resets_at: resets ? new Date(resets).toISOString() : null,
  };
}

function toReading(source: Source, found: PlanWindow[], now: Date): Reading | null {
  const valid = found.filter(({ id }) => windowIdSchema.safeParse(id).success);
  const windows = [...new Map(valid.map((window) => [window.id, window])).values()].slice(
    0,
    LIMITS.windows,
  );
  if (windows.length === 0) return null;
  // The runtime can answer a query from a copy that is up to an hour old, without saying so.
  return { source, taken_at: now.toISOString(), windows, stale: source === 'runtime', note: '' };
}

export function planStateOf(limits: z.infer<typeof rateLimitsSchema>, now: Date): PlanState {
  const { extra_usage, model_scoped, ...fixed } = limits;
  const meters = [
    ...Object.entries(fixed),
    ...(model_scoped ?? []).map((meter) => [`seven_day:${meter.display_name}`, meter] as const),
  ];
  const windows = meters.flatMap(([name, meter]) =>
    meter ? toWindow(name, meter.utilization, meter.resets_at) : [],
  );
  const credits = extra_usage ? (extra_usage.is_enabled ? 'on' : 'off') : 'unknown';
  return { credits, reading: toReading('runtime', windows, now) };
}

/** An event gives fractions and epoch seconds, where a query gives percents and ISO times. */
export function readingOfEvent({ unifiedWindows }: RateLimit, now: Date): Reading | null {
  const windows = Object.entries(unifiedWindows ?? {}).flatMap(([name, meter]) =>
    meter
      ? toWindow(
          name,
          meter.utilization && meter.utilization * 100,
          meter.resetsAt && meter.resetsAt * 1000,
        )
      : [],
  );
  return toReading('rate_limit_event', windows, now);
}
