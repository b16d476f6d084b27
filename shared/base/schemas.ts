import { z } from 'zod';
import type { AdapterLocation } from './commands.ts';

export const timeSchema = z.iso.datetime();

/** A number of tokens. Null means unreported, which is never the same as 0. */
export const countSchema = z.int().nonnegative().nullable();

/** A release's. Nothing else reaches npm, which would also take a tag, a path or an address. */
export const versionSchema = z
  .string()
  .trim()
  .overwrite((text) => text.replace(/^v/i, ''))
  .regex(/^\d{1,6}\.\d{1,6}\.\d{1,6}(?:-[a-z\d.]{1,30})?$/, 'must be a version, such as 0.76.0');

export const adapterLocationSchema: z.ZodType<AdapterLocation> = z.object({
  path: z.string(),
  on_path: z.boolean(),
  version: z.string().nullable(),
  release: z.string().optional(),
});
