// The report is the allowlist: every export is made from it, and parsing drops any other field.
import { z } from 'zod';
import { CAUSE_CODES } from '../cache/causes.ts';
import { OUTCOMES } from '../cache/reuse.ts';
import { changeSchema } from '../plan-usage/change.ts';
import { storedReadingSchema } from '../plan-usage/reading.ts';
import { CACHE_POLICIES } from '../procedure/cases.ts';
import { blockSchema } from '../procedure/run.ts';
import { VERDICTS } from '../reasons.ts';
import { REPORT_MODES } from '../run/modes.ts';
import { conversationOptionsSchema, procedureSchema, runOptionsSchema } from '../run/options.ts';
import {
  caseIdSchema,
  creditsSwitchSchema,
  runtimeSchema,
  threadFactsSchema,
} from '../run/record.ts';
import { countSchema, noticeSchema, reasonSchema, timeSchema } from '../schemas.ts';
import { PURPOSES } from '../trace/events.ts';
import { byCounter } from '../trace/tokens.ts';
import { usageSchema } from '../trace/usage.ts';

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
  extra_requests: z.array(
    z.object({ kind: z.enum(['model', 'other', 'refused']), target: z.string() }),
  ),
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

const requestReportSchema = z.object({
  session: z.string().nullable(),
  purpose: z.enum(PURPOSES),
  model: z.string().nullable(),
  ...byCounter(() => countSchema),
  is_turn_total: z
    .boolean()
    .describe('The counters sum all the requests of a turn, as no raw message came.'),
  continues: z.int().nullable().describe('The index of the request that it continues.'),
  reusable_tokens: countSchema.describe('What that one left cached; null if none or unknown.'),
  lost_tokens: countSchema.describe('Reusable less read, at least 0; null if either is.'),
  outcome: z.enum(OUTCOMES).describe('"excused" is a miss that fails nothing.'),
  cause: z
    .object({ code: z.enum(CAUSE_CODES), message: z.string(), remedy: z.string() })
    .nullable()
    .describe('Null unless it missed.'),
});
export type RequestReport = z.infer<typeof requestReportSchema>;

const optionsSchema = runOptionsSchema
  .extend(procedureSchema.shape)
  .omit({ mode: true, model: true })
  .partial()
  .extend(conversationOptionsSchema.omit({ mode: true }).shape)
  .extend({ timeout_seconds: z.number().optional() });

export const reportSchema = z
  .object({
    format: z.literal(1),
    id: z.string(),
    kind: z.enum(['procedure', 'watch', 'import']),
    mode: z.enum(REPORT_MODES),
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
    pin: z
      .object({ adapter: z.string(), claude_code: z.string() })
      .describe('The pinned pair when it ran.'),
    descriptor: z.object({ name: z.string(), reportsTokenUsage: z.boolean().optional() }),
    options: optionsSchema,
    session_options: z.array(z.string()),
    thread: threadFactsSchema.nullable().describe('Null outside the procedure.'),
    client: z.object({
      name: z.string().nullable(),
      version: z.string().nullable(),
      exit_code: z.int().nullable(),
    }),
    credits_switch: creditsSwitchSchema.describe(
      'What the runtime said about Usage credits before the run.',
    ),
    requests: z.object({ planned: z.int().nullable(), begun: z.int() }),
    model_requests: z.array(requestReportSchema).describe('Every one that was seen, in order.'),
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
