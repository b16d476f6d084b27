import { z } from 'zod';
import { REASONS, type Fault, type Reason, type ReasonCode } from './reasons.ts';
import { keysOf } from './text.ts';

export const timeSchema = z.iso.datetime();

/** A number of tokens. Null means unreported, which is never the same as 0. */
export const countSchema = z.int().nonnegative().nullable();

const reasonCodeSchema: z.ZodType<ReasonCode> = z.enum(keysOf(REASONS));

export const faultSchema: z.ZodType<Fault> = z.object({
  code: reasonCodeSchema,
  detail: z.string().optional(),
});

export const reasonSchema: z.ZodType<Reason> = z.object({
  code: reasonCodeSchema,
  message: z.string(),
  command: z.string().optional(),
});

export const noticeSchema = z.object({ code: z.string(), message: z.string() });
export type Notice = z.infer<typeof noticeSchema>;
