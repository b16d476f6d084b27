import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import { timeSchema } from '../base/schemas.ts';
import { capitalize } from '../base/text.ts';

export const windowIdSchema = z
  .string()
  .regex(
    /^(?:five_hour|seven_day(?::[\p{L}\p{N}][\p{L}\p{N} ._-]{0,39})?)$/u,
    'must be five_hour, seven_day or a model’s week, such as seven_day:opus',
  );

const windowSchema = z.object({
  id: windowIdSchema,
  used_percent: z.number().nonnegative().nullable(),
  resets_at: timeSchema.nullable(),
});
export type PlanWindow = z.infer<typeof windowSchema>;

const sourceSchema = z.enum(['typed', 'pasted', 'runtime', 'rate_limit_event']);
export type Source = z.infer<typeof sourceSchema>;

/** One look at the plan's meters. */
export const readingSchema = z.object({
  source: sourceSchema,
  taken_at: timeSchema,
  windows: z.array(windowSchema).min(1).max(LIMITS.windows),
  stale: z.boolean().describe('The figures may be older than taken_at.'),
  note: z.string().max(LIMITS.noteCharacters, `is longer than ${LIMITS.noteCharacters} characters`),
  problems: z.array(z.string()).optional().describe('Meters that could not be placed or believed.'),
});
export type Reading = z.infer<typeof readingSchema>;

/**
 * A reading, with the rows of its paste that were not read. Those rows can hold an e-mail address
 * or an organisation's name, so they are shown once and never stored.
 */
export type ParsedReading = Reading & { left_out: string[] };

const phaseSchema = z.enum(['before', 'during', 'after']);
export type Phase = z.infer<typeof phaseSchema>;

export const storedReadingSchema = readingSchema.extend({
  id: z.int(),
  note: z.string(),
  run: z.string().nullable(),
  phase: phaseSchema.nullable(),
  model: z.string().nullable(),
  cache_policies: z.array(z.string()),
});
export type StoredReading = z.infer<typeof storedReadingSchema>;

/** Where the operator puts a reading: in a run, in place of one that was wrong, or by itself. */
export const destinationSchema = z
  .union([
    z.strictObject({ run: z.string(), phase: z.enum(['before', 'after']) }),
    z.strictObject({ replace: z.int() }),
  ])
  .nullable();
export type Destination = z.infer<typeof destinationSchema>;

export function isOperators(source: Source): boolean {
  return source === 'typed' || source === 'pasted';
}

export function windowLabel(id: string): string {
  if (id === 'five_hour') return 'Current session';
  return id === 'seven_day'
    ? 'Week, all models'
    : `Week, ${capitalize(id.replace('seven_day:', ''))}`;
}
