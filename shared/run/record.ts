// A run's facts. Verdicts, warnings and ranges are derived from them and never stored here.
import { FIRST_OPTIONS } from './session-options.ts';
import { z } from 'zod';
import { adapterLocationSchema, faultSchema, noticeSchema, timeSchema } from '../schemas.ts';
import { keysOf } from '../text.ts';
import { sessionSchema, type Session } from '../usage/session.ts';
import { CASES, type CaseId } from './cases.ts';
import { runOptionsSchema } from './options.ts';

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

export const blockSchema = z.object({
  role: z.string().describe('"settings", "tool", "instructions", or the role of a message.'),
  characters: z.int(),
  tokens: z.int().describe('The simulator’s estimate.'),
  marked: z.boolean().describe('Whether the block carries a cache mark.'),
  fate: z.enum(['read', 'written', 'uncached']),
});

export const extraRequestSchema = z.object({
  kind: z.enum(['model', 'other', 'refused']),
  target: z.string(),
});

/** What the simulator saw of a case. */
const inspectionSchema = z.object({
  /** The prompt of the case's last turn. */
  blocks: z.array(blockSchema.extend({ digest: z.string() })),
  extra_requests: z.array(extraRequestSchema),
});
export type Inspection = z.infer<typeof inspectionSchema>;

const caseSchema = z.object({
  id: caseIdSchema,
  /** Null until the case starts. */
  session: sessionSchema.nullable(),
  inspection: inspectionSchema.nullable(),
});
export type CaseRecord = z.infer<typeof caseSchema>;

export const threadFactsSchema = z.object({
  kind: z.enum(['built_in', 'own']),
  digest: z.string().describe('Equal for equal threads.'),
  characters: z.int(),
});

export const creditsSwitchSchema = z.enum(['on', 'off', 'unknown']);
export type CreditsSwitch = z.infer<typeof creditsSwitchSchema>;

export const runSchema = z.object({
  id: z.string(),
  console_version: z.string(),
  started_at: timeSchema,
  ended_at: timeSchema.nullable(),
  options: runOptionsSchema,
  thread: threadFactsSchema.extend({ expected: z.string() }),
  recorded_from: z.enum(['live', 'rehearsal']).nullable(),
  runtime: runtimeSchema,
  /** Names, never values, of settings that were kept from the runtime. */
  set_aside: z.array(z.string()),
  notices: z.array(noticeSchema).default([]),
  adapter: adapterLocationSchema.optional(),
  /** As they were when it ran. Runs from before this was stored had the first release's. */
  session_options: z.array(z.string()).default(FIRST_OPTIONS),
  credits_switch: creditsSwitchSchema,
  account_idle: z.boolean(),
  cases: z.array(caseSchema),
  /** Why the run ended outside any case. */
  stop: faultSchema.nullable(),
  note: z.string(),
});
export type Run = z.infer<typeof runSchema>;

export function sessionOf(run: Run, id: CaseId): Session | null {
  return run.cases.find((record) => record.id === id)?.session ?? null;
}

export function startedSessions(run: Run): Session[] {
  return run.cases.flatMap(({ session }) => session ?? []);
}

const logEntrySchema = z.object({
  ms: z.number(),
  direction: z.enum(['sent', 'received']),
  title: z.string(),
  body: z.string(),
});

/** A case's scrubbed protocol log and prompt text. It is stored, and never exported. */
export const caseLogSchema = z.object({
  entries: z.array(logEntrySchema),
  dropped: z.int(),
  stderr: z.string(),
  block_texts: z.array(z.string()),
});
export type CaseLog = z.infer<typeof caseLogSchema>;
