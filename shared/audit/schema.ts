import { z } from 'zod';
import { countSchema, timeSchema } from '../base/schemas.ts';
import { byCounter } from '../trace/tokens.ts';

const tallySchema = z.object({
  requests: z.int(),
  incomplete: z.int().describe('How many of them did not report every token count.'),
  ...byCounter(() => countSchema),
  lost_tokens: countSchema.describe(
    'Cached tokens that misses lost; null if no request could be checked.',
  ),
  expired_tokens: countSchema,
  cost_usd: z
    .number()
    .nullable()
    .describe('An estimate at list price; null if no request has one.'),
  unpriced_requests: z.int().describe('How many requests that leaves out.'),
});
export type Tally = z.infer<typeof tallySchema>;

const sessionTallySchema = tallySchema.extend({
  session: z.string().describe('Its alias.'),
  project: z.string(),
  started_at: timeSchema.nullable(),
  subagent_requests: z.int(),
});
export type SessionTally = z.infer<typeof sessionTallySchema>;

/** What an audit and an import have in common. */
export const summarySchema = z.object({
  totals: tallySchema,
  days: z.array(tallySchema.extend({ day: z.string().describe('The local date.') })),
  models: z.array(tallySchema.extend({ name: z.string() })),
  other_models: z
    .array(tallySchema.extend({ name: z.string() }))
    .describe('Other vendors’ models, which use none of the plan and are in no other sum.'),
  sessions: z.array(sessionTallySchema).describe('The worst first.'),
});
export type Summary = z.infer<typeof summarySchema>;
