import { z } from 'zod';
import { InputError } from '../base/input.ts';
import { LIMITS } from '../base/limits.ts';
import { timeSchema } from '../base/schemas.ts';
import { capitalize } from '../base/text.ts';

/** How long a reading waits for the next live run. */
export const WAITING_MINUTES = 30;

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

/** Where a reading goes: into a run, to the next live run, in place of a wrong one, or by itself. */
export const destinationSchema = z
  .union([
    z.strictObject({ run: z.string(), phase: z.enum(['before', 'after']) }),
    z.strictObject({ phase: z.literal('before') }),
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

/** Starts the message of any input error with the window that it is about. */
export function namingWindow<T>(id: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (error instanceof InputError) throw new InputError(`${windowLabel(id)}: ${error.message}`);
    throw error;
  }
}
