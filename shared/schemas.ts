import { z } from 'zod';
import { keysOf } from './collections.ts';
import type { AdapterLocation } from './commands.ts';
import type { Fault, Reason } from './fault.ts';
import { ADVICE } from './advice.ts';
import { REASONS, type ReasonCode } from './reasons.ts';

export const timeSchema = z.iso.datetime();

/** A number of tokens. Null means unreported, which is never the same as 0. */
export const countSchema = z.int().nonnegative().nullable();

/** A release's. Nothing else reaches npm, which would also take a tag, a path or an address. */
export const versionSchema = z
  .string()
  .trim()
  .overwrite((text) => text.replace(/^v/i, ''))
  .regex(/^\d{1,6}\.\d{1,6}\.\d{1,6}(?:-[a-z\d.]{1,30})?$/, 'must be a version, such as 0.76.0');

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

export const noticeSchema = z.object({ code: z.string(), message: z.string() });
export type Notice = z.infer<typeof noticeSchema>;

export const adapterLocationSchema: z.ZodType<AdapterLocation> = z.object({
  path: z.string(),
  on_path: z.boolean(),
  version: z.string().nullable(),
  release: z.string().optional(),
});

export function warning(code: string, applies: boolean, message: string): Notice | null {
  return applies ? { code, message } : null;
}
