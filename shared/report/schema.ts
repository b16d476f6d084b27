// The report is the allowlist: every export is made from it, and parsing drops any other field.
import { z } from 'zod';
import { changeSchema } from '../plan-usage/change.ts';
import { storedReadingSchema } from '../plan-usage/reading.ts';
import { VERDICTS } from '../reasons.ts';
import { CACHE_POLICIES } from '../run/cases.ts';
import { MODES } from '../run/modes.ts';
import { runOptionsSchema } from '../run/options.ts';
import {
  blockSchema,
  caseIdSchema,
  creditsSwitchSchema,
  extraRequestSchema,
  runtimeSchema,
  threadFactsSchema,
} from '../run/record.ts';
import { countSchema, noticeSchema, reasonSchema, timeSchema } from '../schemas.ts';
import { usageSchema } from '../usage/ledger.ts';
import { byCounter } from '../usage/tokens.ts';

const totalSchema = z.object({
  value: countSchema.describe('The sum of what was reported; null if nothing was.'),
  reported: z.int().describe('How many requests the sum covers.'),
  of: z.int(),
});

const promptSchema = z.object({
  blocks: z.array(blockSchema),
  baseline: caseIdSchema.nullable(),
  first_difference: z
    .int()
    .nullable()
    .describe('The index of the first block that differs from the baseline’s.'),
  extra_requests: z.array(extraRequestSchema),
});

const caseSchema = z.object({
  id: caseIdSchema.describe('Repeats of a case share its id.'),
  cache_policy: z.enum(CACHE_POLICIES),
  status: z.enum([...VERDICTS, 'not_run', 'running']),
  reason: reasonSchema.nullable(),
  usage: usageSchema.nullable().describe('Null when the case never started.'),
  totals: z.object(byCounter(() => totalSchema)).describe('Sums over the case’s requests.'),
  tier: z.enum(['1h', '5m', 'mixed']).nullable().describe('The lifetime of the cache writes.'),
  reuse: z
    .number()
    .nullable()
    .describe('For reconstructed: tokens read, as a share of what initial cached.'),
  answer: z.string().nullable().describe('Null for an own thread, whose text is never exported.'),
  prompt: promptSchema.nullable().describe('What the simulator saw; only in a rehearsal.'),
});
export type CaseReport = z.infer<typeof caseSchema>;

const continuationSchema = z.object({
  extra_written_tokens: z
    .int()
    .nullable()
    .describe('Written by reconstruction, less written by native continuation.'),
  lost_read_tokens: z
    .int()
    .nullable()
    .describe('Read by native continuation, less read by reconstruction.'),
  runtime_context_tokens: z
    .int()
    .nullable()
    .describe('How much larger the native prompt was: context that the runtime added.'),
});

export const reportSchema = z
  .object({
    format: z.literal(1),
    id: z.string(),
    mode: z.enum(MODES),
    evidence: z.string().describe('What a run in this mode may claim.'),
    verdict: z.enum([...VERDICTS, 'running']),
    reason: reasonSchema.nullable(),
    started_at: timeSchema,
    ended_at: timeSchema.nullable(),
    console_version: z.string(),
    recorded_from: z
      .enum(['live', 'rehearsal'])
      .nullable()
      .describe('For a replay: the mode of the recorded run.'),
    model: z.string(),
    runtime: runtimeSchema.extend({ pinned: z.boolean() }),
    descriptor: z.object({ name: z.string(), reportsTokenUsage: z.boolean().optional() }),
    options: runOptionsSchema.omit({ mode: true, model: true }),
    session_options: z.array(z.string()),
    thread: threadFactsSchema,
    credits_switch: creditsSwitchSchema.describe(
      'What the runtime said about Usage credits before the run.',
    ),
    requests: z.object({ planned: z.int(), begun: z.int() }),
    cases: z.array(caseSchema),
    reuse: z.object({ lowest: z.number().nullable(), passed: z.int(), of: z.int() }),
    continuation: continuationSchema.nullable(),
    causes: z.array(noticeSchema),
    warnings: z.array(noticeSchema),
    plan_usage: z.object({
      skipped: z.boolean().describe('The operator recorded no reading before the run.'),
      account_idle: z.boolean(),
      readings: z.array(storedReadingSchema),
      changes: z.array(changeSchema),
    }),
    note: z.string(),
    not_proven: z.array(z.string()),
  })
  .meta({
    title: 'ACP Qualify report',
    description: 'A null counter is unreported, which is never the same as 0.',
  });
export type Report = z.infer<typeof reportSchema>;
