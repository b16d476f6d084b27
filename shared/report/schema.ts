// The report is the allowlist: every export is made from it, and parsing drops any other field.
import { z } from 'zod';
import { summarySchema } from '../audit/schema.ts';
import { causeSchema } from '../cache/causes.ts';
import { findingSchema } from '../cache/findings.ts';
import { OUTCOMES, UNJUDGED_REASONS } from '../cache/judge.ts';
import { ROUTES } from '../cache/routes.ts';
import { stressSchema } from '../cache/stress.ts';
import { changeSchema } from '../plan-usage/change.ts';
import { creditsSwitchSchema } from '../plan-usage/from-runtime.ts';
import { storedReadingSchema } from '../plan-usage/reading.ts';
import { procedureSchema } from '../procedure/options.ts';
import { VERDICTS } from '../messages/reasons.ts';
import { sessionUsageSchema } from '../requests/usage.ts';
import { REPORT_MODES } from '../run/modes.ts';
import { conversationOptionsSchema, runOptionsSchema } from '../run/options.ts';
import { caseIdSchema, clientPackageSchema, threadFactsSchema } from '../run/record.ts';
import { runtimeSchema } from '../base/runtime.ts';
import { countSchema, timeSchema } from '../base/schemas.ts';
import { noticeSchema } from '../messages/warnings.ts';
import { reasonSchema } from '../messages/fault-schemas.ts';
import { CACHE_POLICIES } from '../thread/session-options.ts';
import { PURPOSES } from '../trace/events.ts';
import { byCounter } from '../trace/tokens.ts';

const totalSchema = z.object({
  value: countSchema.describe('The sum of what was reported; null if nothing was.'),
  reported: z.int().describe('How many requests the sum covers.'),
  of: z.int(),
});

const blockSchema = z.object({
  role: z.string().describe('"settings", "tool", "instructions", or the role of a message.'),
  characters: z.int(),
  tokens: z.int().describe('The simulator’s estimate.'),
  marked: z.boolean().describe('Whether the block carries a cache breakpoint.'),
  fate: z
    .enum(['read', 'written', 'uncached'])
    .describe('In the simulator’s cache. For a live run, that is only a prediction.'),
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
  usage: sessionUsageSchema.nullable().describe('Null when the case never started.'),
  totals: z.object(byCounter(() => totalSchema)).describe('Sums over the case’s requests.'),
  tier: z.enum(['1h', '5m', 'mixed']).nullable().describe('The lifetime of the cache writes.'),
  reuse: z
    .number()
    .nullable()
    .describe('For reconstructed: tokens read, as a share of what initial cached.'),
  answer: z.string().nullable().describe('Null for an own thread, whose text is never exported.'),
  prompt: promptSchema.nullable().describe('Null where its prompt was not seen.'),
});
export type CaseReport = z.infer<typeof caseSchema>;

const continuationSchema = z.object({
  extra_written_tokens: z
    .int()
    .nullable()
    .describe('Tokens that the rebuilt session wrote, minus those that the resumed session wrote.'),
  lost_read_tokens: z
    .int()
    .nullable()
    .describe('Tokens that the resumed session read, minus those that the rebuilt session read.'),
  runtime_context_tokens: z
    .int()
    .nullable()
    .describe('How much larger the native prompt was: context that Claude Code added.'),
});

const requestReportSchema = z.object({
  at: timeSchema.nullable().describe('When it was sent.'),
  session: z.string().nullable(),
  purpose: z.enum(PURPOSES),
  model: z.string().nullable(),
  ...byCounter(() => countSchema),
  is_turn_total: z
    .boolean()
    .describe('The counters sum all the requests of a turn, as no raw message came.'),
  is_pass: z.boolean().describe('It is an advisor’s pass within the request before it.'),
  resends: z.int().nullable().describe('The index of the unfinished request that it sends again.'),
  continues: z.int().nullable().describe('The index of the request that it continues.'),
  reusable_tokens: countSchema.describe('What that one left cached; null if none or unknown.'),
  lost_tokens: countSchema.describe('Reusable less read, at least 0; null if either is.'),
  expired_tokens: countSchema.describe('The part of that whose lifetime had run out.'),
  cost_usd: z.number().nullable().describe('An estimate at list price, of the reported counters.'),
  outcome: z
    .enum(OUTCOMES)
    .describe('"excused" is a miss that does not fail the run, such as an expired cache.'),
  unjudged_because: z
    .enum(UNJUDGED_REASONS)
    .nullable()
    .describe(
      'Null if the request was checked for a cache hit. "first" had nothing cached before it; "new_conversation" is a later prompt with no history; "aside" is outside the conversation, such as a title; "untraced" could not be matched with an earlier request; "unreported" lacks a token count.',
    ),
  cause: causeSchema.nullable().describe('Null unless it missed.'),
  differences: z
    .array(
      z.object({
        cause: causeSchema,
        block: z.int().nullable().describe('Its place in the earlier prompt, where that was seen.'),
        tokens: z.int().describe('What it would lose if it were the only one.'),
      }),
    )
    .describe('Every cause of a miss, in the order of the prompt.'),
  cache_miss_reason: z
    .object({ type: z.string(), missed_tokens: countSchema })
    .nullable()
    .describe('The API’s own reason for a miss, where it gave one.'),
  predicted_read_tokens: countSchema.describe(
    'Live: what the simulator reads of this very prompt, at four characters a token.',
  ),
  predicted_hit: z
    .boolean()
    .nullable()
    .describe('Live: whether that is all that the request before it left.'),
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
    kind: z.enum(['procedure', 'watch', 'import', 'probe']),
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
    thread: threadFactsSchema.nullable().describe('Null unless kind is "procedure".'),
    client: z.object({
      name: z.string().nullable(),
      version: z.string().nullable(),
      package: clientPackageSchema.nullable().describe('From the package.json of its project.'),
      needs_override: z
        .boolean()
        .describe(
          'A dependency of its project asks for its own version of the adapter or the SDK.',
        ),
      route: z
        .enum(ROUTES)
        .describe('How the client reaches Claude. Fixes are worded for this route.'),
      exit_code: z.int().nullable(),
    }),
    credits_switch: creditsSwitchSchema.describe(
      'What Claude Code reported about Usage credits before the run.',
    ),
    requests: z.object({ planned: z.int().nullable(), begun: z.int() }),
    model_requests: z
      .array(requestReportSchema)
      .describe('Every one that left or was leaving, in order.'),
    findings: z.array(findingSchema).describe('The most expensive first.'),
    stress: stressSchema.nullable().describe('Null without --stress.'),
    summary: summarySchema.nullable().describe('Null unless it is an import.'),
    prompt_parts: z
      .record(z.enum(['tools', 'system', 'context', 'history']), z.int())
      .nullable()
      .describe('The last prompt, in the simulator’s tokens. Context is what Claude Code adds.'),
    spending: z
      .object({
        agreed: z.int(),
        sent: z.int().describe('The API answered them, with an error or not.'),
        unconfirmed: z
          .int()
          .describe('They were stopped as they were leaving, and may have arrived.'),
      })
      .nullable()
      .describe('Null unless live.'),
    cases: z.array(caseSchema),
    reuse: z.object({ lowest: z.number().nullable(), passed: z.int(), of: z.int() }),
    continuation: continuationSchema.nullable(),
    causes: z.array(noticeSchema).describe('The findings that have a cause, in words.'),
    warnings: z.array(noticeSchema),
    plan_usage: z.object({
      skipped: z.boolean().describe('You recorded no reading of your own before the run.'),
      account_idle: z.boolean(),
      readings: z.array(storedReadingSchema),
      changes: z.array(changeSchema),
    }),
    note: z.string(),
    not_tried: z.array(z.string()).describe('What the watched client was never seen to do.'),
    not_proven: z.array(z.string()),
  })
  .meta({
    title: 'ACP Qualify report',
    description: 'A null counter is unreported, which is never the same as 0.',
  });
export type Report = z.infer<typeof reportSchema>;
