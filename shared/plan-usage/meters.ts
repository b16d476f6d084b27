// Plan meters in JSON. The usage endpoint, the runtime's query, its rate-limit events and the
// status line all give them, each under names of its own.
import { z } from 'zod';
import { scrubPatterns } from '../base/scrub.ts';
import { truncate } from '../base/text.ts';
import { lenient, wireText } from '../trace/keep.ts';
import { windowIdSchema, windowLabel, type PlanWindow } from './reading.ts';

/** Overage can take a meter somewhat past 100. A figure past this is on another scale. */
const HIGHEST_PERCENT = 200;

const timeSchema = z
  .union([z.iso.datetime({ offset: true }), z.number().transform((seconds) => seconds * 1000)])
  .pipe(z.coerce.date<string | number>().max(new Date('9999-01-01')).min(new Date(1)));
const nameSchema = lenient(
  z.union([
    z.string(),
    z.object({ display_name: z.string() }).transform((one) => one.display_name),
  ]),
);
const meterSchema = z.object({
  utilization: z.unknown().optional(),
  used_percentage: z.unknown().optional(),
  percent: z.unknown().optional(),
  resets_at: lenient(timeSchema),
  resetsAt: lenient(timeSchema),
  kind: wireText,
  display_name: wireText,
  scope: lenient(z.object({ model: nameSchema, surface: nameSchema })),
});
type Meter = z.infer<typeof meterSchema>;

const LIMIT_KINDS = new Map([
  ['session', 'five_hour'],
  ['weekly_all', 'seven_day'],
]);

/** The name of an entry of `limits` or `model_scoped`. */
function listedName({ kind, display_name, scope }: Meter): string {
  const model = display_name ?? scope?.model ?? scope?.surface;
  if (model && (!kind || kind.startsWith('weekly'))) {
    return `seven_day:${model.replace(/^claude /i, '')}`;
  }
  return LIMIT_KINDS.get(kind ?? '') ?? [kind ?? 'unnamed', model ?? []].flat().join(' ');
}

function namedMeters(body: unknown): [string, Meter][] {
  const { extra_usage: _, spend: __, ...fields } = z.looseObject({}).safeParse(body).data ?? {};
  return Object.entries(fields).flatMap(([key, value]) =>
    [value].flat().flatMap((entry): [string, Meter][] => {
      const meter = meterSchema.safeParse(entry).data;
      if (!meter) return [];
      return [[Array.isArray(value) ? listedName(meter) : key, meter]];
    }),
  );
}

export interface Meters {
  windows: PlanWindow[];
  /** A sentence for each meter that cannot be placed or believed. */
  problems: string[];
}

/** `scale` turns the source's figures into percents. */
export function metersOf(body: unknown, scale: 1 | 100): Meters {
  const windows = new Map<string, PlanWindow>();
  const problems = new Set<string>();
  for (const [name, meter] of namedMeters(body)) {
    const id = scrubPatterns(name).toLowerCase().replace('seven_day_', 'seven_day:');
    const figure = meter.utilization ?? meter.used_percentage ?? meter.percent ?? null;
    if (!windowIdSchema.safeParse(id).success) {
      if (figure !== null) problems.add(`The meter “${truncate(id, 60)}” is no known window.`);
      continue;
    }
    const percent = typeof figure === 'number' ? Math.round(figure * scale * 100) / 100 : NaN;
    const isPercent = percent >= 0 && percent <= HIGHEST_PERCENT;
    if (figure !== null && !isPercent) {
      const given = Number.isNaN(percent) ? 'something that is not a number' : `${percent}%`;
      problems.add(`${windowLabel(id)} was given as ${given}, which no meter can show.`);
    }
    const earlier = windows.get(id);
    windows.set(id, {
      id,
      used_percent: earlier?.used_percent ?? (isPercent ? percent : null),
      resets_at: earlier?.resets_at ?? (meter.resets_at ?? meter.resetsAt)?.toISOString() ?? null,
    });
  }
  return { windows: [...windows.values()], problems: [...problems] };
}
