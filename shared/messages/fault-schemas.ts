import { z } from 'zod';
import { keysOf } from '../base/collections.ts';
import { ADVICE } from './advice.ts';
import type { Fault, Reason } from './fault.ts';
import { REASONS, type ReasonCode } from './reasons.ts';

const reasonCodeSchema: z.ZodType<ReasonCode> = z.enum(keysOf(REASONS));

const adviceSchema = z.enum(keysOf(ADVICE)).optional();

export const faultSchema: z.ZodType<Fault> = z.object({
  code: reasonCodeSchema,
  detail: z.string().optional(),
  advice: adviceSchema,
});

export const reasonSchema: z.ZodType<Reason> = z.object({
  code: reasonCodeSchema,
  message: z.string(),
  detail: z.string().optional().describe('What was seen; the message holds it too.'),
  advice: adviceSchema.describe('Where the message gives another fix than its code usually has.'),
  command: z.string().optional(),
});
