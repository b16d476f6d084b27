// Plan meters in JSON. The usage endpoint, Claude Code's query, its rate-limit events and the
// status line all give them, each under names of its own.
import { z } from 'zod';
import { unique } from '../base/collections.ts';
import { scrubPatterns } from '../base/scrub.ts';
import { truncate } from '../base/text.ts';
import { lenient, wireText } from '../trace/keep.ts';
import { isGuessedWindow } from './labels.ts';
import { windowIdSchema, windowLabel, type PlanWindow } from './reading.ts';

/** Overage can take a meter somewhat past 100. A figure past this is on another scale. */
const HIGHEST_PERCENT = 200;

/** A program that prints the JSON again may put a space before the time, or no colon in its offset. */
const isoTimeSchema = z
  .string()
  .transform((text) => text.replace(' ', 'T').replace(/([+-]\d\d)(\d\d)$/, '$1:$2'))
  .pipe(z.iso.datetime({ offset: true }));
const timeSchema = z
  .union([isoTimeSchema, z.number().transform((seconds) => seconds * 1000)])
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
function listedName({ kind = null, display_name, scope }: Meter): string {
  const scopes = [display_name ?? scope?.model, scope?.surface].filter(Boolean);
  if (scopes.length === 0) return LIMIT_KINDS.get(kind ?? '') ?? kind ?? 'unnamed';
  const isWeekly = kind === null || kind.startsWith('weekly');
  if (isWeekly && scopes.length === 1) return `seven_day:${scopes[0]?.replace(/^claude /i, '')}`;
  return [kind, ...scopes].filter(Boolean).join(' ');
}

function namedMeters(body: unknown): [string, Meter][] {
  const named: [string, Meter][] = [];
  for (const [key, value] of Object.entries(z.looseObject({}).safeParse(body).data ?? {})) {
    const isList = key === 'limits' || key === 'model_scoped';
    for (const entry of [value].flat()) {
      const meter = meterSchema.safeParse(entry).data;
      if (meter) named.push([isList ? listedName(meter) : key, meter]);
    }
  }
  return named;
}

function figureOf({ utilization, used_percentage, percent }: Meter): unknown {
  return utilization ?? used_percentage ?? percent ?? null;
}

/** One window can be given in several places, of which some round to whole percents. */
function usedPercent(meters: Meter[], scale: number): { used: number | null; problem?: string } {
  const percents: number[] = [];
  for (const figure of meters.map(figureOf)) {
    if (figure === null) continue;
    if (typeof figure !== 'number')
      return { used: null, problem: 'was given as a value that is not a number' };
    const percent = Math.round(figure * scale * 100) / 100;
    if (percent < 0 || percent > HIGHEST_PERCENT)
      return { used: null, problem: `was given as ${percent}%, which no meter can show` };
    percents.push(percent);
  }
  const [first] = percents;
  if (first === undefined) return { used: null };
  const other = percents.find((percent) => Math.abs(percent - first) > 1);
  if (other === undefined) return { used: first };
  return { used: null, problem: `was given as both ${first}% and ${other}%` };
}

export interface Meters {
  windows: PlanWindow[];
  /** A sentence for each known meter whose figure cannot be believed. */
  problems: string[];
  /** The names of the meters that are no known window. */
  left_out: string[];
}

/** `scale` turns the source's figures into percents. */
export function metersOf(body: unknown, scale: 1 | 100): Meters {
  const known = new Map<string, Meter[]>();
  const unknown: string[] = [];
  for (const [given, meter] of namedMeters(body)) {
    const name = scrubPatterns(given);
    const id = name.toLowerCase().replace('seven_day_', 'seven_day:');
    if (windowIdSchema.safeParse(id).success) known.set(id, [...(known.get(id) ?? []), meter]);
    else if (figureOf(meter) !== null) unknown.push(truncate(name, 60));
  }

  const windows: PlanWindow[] = [];
  const problems: string[] = [];
  for (const [id, meters] of known) {
    const { used, problem } = usedPercent(meters, scale);
    if (problem && isGuessedWindow(id)) {
      unknown.push(windowLabel(id));
      continue;
    }
    if (problem) problems.push(`${windowLabel(id)} ${problem}.`);
    const reset = meters.map((meter) => meter.resets_at ?? meter.resetsAt).find(Boolean);
    windows.push({ id, used_percent: used, resets_at: reset?.toISOString() ?? null });
  }
  return { windows, problems, left_out: unique(unknown) };
}
