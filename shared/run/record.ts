// What is known of a run beside its trace. Verdicts and warnings are derived, and never stored here.
import { z } from 'zod';
import { keysOf } from '../base/collections.ts';
import { otherActivitySchema } from '../plan-usage/change.ts';
import { creditsSwitchSchema } from '../plan-usage/from-runtime.ts';
import { CASES } from '../procedure/cases.ts';
import { VERDICTS } from '../messages/reasons.ts';
import { runtimeSchema } from '../base/runtime.ts';
import { adapterLocationSchema, timeSchema } from '../base/schemas.ts';
import { storedWarningSchema } from '../messages/warnings.ts';
import { conversationOptionsSchema, runOptionsSchema } from './options.ts';

export const caseIdSchema = z.enum(keysOf(CASES));

export const threadFactsSchema = z.object({
  kind: z.enum(['built_in', 'own']),
  digest: z.string().describe('Equal for equal threads.'),
  characters: z.int(),
  tools: z.int().optional(),
});

const commonSchema = z.object({
  id: z.string(),
  console_version: z.string(),
  started_at: timeSchema,
  ended_at: timeSchema.nullable(),
  runtime: runtimeSchema,
  /** The pin as it was, so that moving it changes no stored report. */
  pin: z.object({ adapter: z.string(), claude_code: z.string() }),
  adapter: adapterLocationSchema.optional(),
  /** Names, never values, of settings that were kept from the runtime. */
  set_aside: z.array(z.string()),
  /** What was known to be worth saying before the first request. */
  notices: z.array(storedWarningSchema),
  credits_switch: creditsSwitchSchema,
  account_idle: z.boolean(),
  other_activity: otherActivitySchema.optional(),
  /** For a run that an earlier release judged, by its own rule. */
  earlier_verdict: z.enum(VERDICTS).optional(),
  note: z.string(),
});
export type CommonRecord = z.infer<typeof commonSchema>;

const procedureRecordSchema = commonSchema.extend({
  kind: z.literal('procedure'),
  options: runOptionsSchema,
  thread: threadFactsSchema.extend({ expected: z.string().nullable() }),
  recorded_from: z.enum(['live', 'rehearsal']).nullable(),
  session_options: z.array(z.string()),
  /** Each has the connection of the same number. */
  cases: z.array(caseIdSchema),
});
export type ProcedureRecord = z.infer<typeof procedureRecordSchema>;

export const clientPackageSchema = z.object({ name: z.string(), version: z.string().nullable() });

/** Someone else's conversation, which is judged request by request. */
const conversationRecordSchema = commonSchema.extend({
  kind: z.enum(['watch', 'import']),
  options: conversationOptionsSchema,
  /** The watched program's, for a client that does not give its own. */
  command_name: z.string().optional(),
  client_package: clientPackageSchema.optional(),
  needs_override: z.boolean().optional(),
});
export type ConversationRecord = z.infer<typeof conversationRecordSchema>;

/** Two small prompts to an agent, to see what it reports. */
const probeRecordSchema = commonSchema.extend({
  kind: z.literal('probe'),
  options: conversationOptionsSchema,
  agent: z.object({ name: z.string(), built_in: z.boolean() }),
});
export type ProbeRecord = z.infer<typeof probeRecordSchema>;

export const runRecordSchema = z.discriminatedUnion('kind', [
  procedureRecordSchema,
  conversationRecordSchema,
  probeRecordSchema,
]);
export type RunRecord = z.infer<typeof runRecordSchema>;

/** Nothing says who pays for such an agent, or where its figures come from. */
export function isOfOtherAgent(run: RunRecord): boolean {
  return run.kind === 'probe' && !run.agent.built_in;
}

export function spendsPlan(run: RunRecord): boolean {
  return run.options.mode === 'live' && !isOfOtherAgent(run);
}
