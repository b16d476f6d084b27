// What is known of a run beside its trace. Verdicts and warnings are derived, and never stored here.
import { z } from 'zod';
import { keysOf } from '../collections.ts';
import { CASES } from '../procedure/cases.ts';
import { adapterLocationSchema, faultSchema, noticeSchema, timeSchema } from '../schemas.ts';
import { conversationOptionsSchema, runOptionsSchema } from './options.ts';

export const caseIdSchema = z.enum(keysOf(CASES));

export const runtimeSchema = z.object({
  adapter: z.string().nullable(),
  claude_code: z.string().nullable(),
  node: z.string().nullable(),
  adapter_source: z.enum(['chosen', 'path', 'checkout']).nullable(),
  plan: z.string().nullable(),
});
export type Runtime = z.infer<typeof runtimeSchema>;

export const UNKNOWN_RUNTIME: Runtime = {
  adapter: null,
  claude_code: null,
  node: null,
  adapter_source: null,
  plan: null,
};

export const threadFactsSchema = z.object({
  kind: z.enum(['built_in', 'own']),
  digest: z.string().describe('Equal for equal threads.'),
  characters: z.int(),
  tools: z.int().optional(),
});

export const creditsSwitchSchema = z.enum(['on', 'off', 'unknown']);
export type CreditsSwitch = z.infer<typeof creditsSwitchSchema>;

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
  /** What the run's source has to say that no message shows. */
  notices: z.array(noticeSchema),
  credits_switch: creditsSwitchSchema,
  account_idle: z.boolean(),
  /** Why the run ended, outside any connection. */
  stop: faultSchema.nullable(),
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

/** Someone else's conversation, which is judged request by request. */
const conversationRecordSchema = commonSchema.extend({
  kind: z.enum(['watch', 'import']),
  options: conversationOptionsSchema,
  exit_code: z.int().nullable(),
});
export type ConversationRecord = z.infer<typeof conversationRecordSchema>;

export const runRecordSchema = z.discriminatedUnion('kind', [
  procedureRecordSchema,
  conversationRecordSchema,
]);
export type RunRecord = z.infer<typeof runRecordSchema>;
