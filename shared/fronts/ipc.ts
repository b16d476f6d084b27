// Everything that the window may ask of the main process. No request names a file to show or write,
// and a command that one holds is confirmed in a native dialog, with the paths to copy for it.
import { z } from 'zod';
import type { AgentReport } from '../agents/probe.ts';
import type { AuditView } from '../audit/audit.ts';
import type { BlockDiff } from '../cache/block-diff.ts';
import { keysOf } from '../base/collections.ts';
import { fileKindSchema, type Choices } from './choices.ts';
import type { HistoryPage } from './history.ts';
import type { JobKind, JobView } from './jobs.ts';
import { LIMITS } from '../base/limits.ts';
import {
  destinationSchema,
  type ParsedReading,
  type StoredReading,
} from '../plan-usage/reading.ts';
import type { Chart } from '../document/chart.ts';
import type { Export } from '../document/export.ts';
import type { Catalogue } from '../releases/release.ts';
import type { Comparison } from '../comparison/compare.ts';
import type { PrivateParts } from '../report/document.ts';
import { FORMATS } from '../report/formats.ts';
import type { Report } from '../report/schema.ts';
import type { RunSummary } from '../report/summary.ts';
import { runRequestSchema, timeoutSchema } from '../run/options.ts';
import { watchRequestSchema } from '../run/watch-options.ts';
import { versionSchema } from '../base/schemas.ts';
import type { SearchResult } from '../trials/search.ts';
import type { Gap } from '../trials/spec.ts';
import { consentSchema } from '../spending/consent.ts';
import type { Readiness } from '../spending/prerequisites.ts';
import type { ProtocolLog } from '../trace/protocol-log.ts';

const nothing = z.undefined();
const id = z.string().max(100);
const line = z.string().max(LIMITS.noteCharacters);
/** Its real limit is stated by whatever reads it. */
const text = z.string().max(LIMITS.lineBytes);

const adapterChoice = { mode: z.enum(['live', 'rehearsal']), candidate: z.boolean() };
const span = z.strictObject({ from: z.number(), to: z.number() });
/** The session files are read unless that was done after `opened_at`, so that a view and its export agree. */
const usage = { span, opened_at: z.number() };
const pair = { baseline: id, run: id };
const searchOf = { search: z.enum(['sweep', 'bisect', 'mend']), releases: z.array(id) };

const CONSENT = { credits: true, credits_just_turned_off: true, credits_unverified: true } as const;
/** The run as the page describes it to the user. */
const shownOptions = z.union([
  runRequestSchema.omit(CONSENT).strict(),
  // With a blank command line, the watch waits for an editor.
  watchRequestSchema
    .omit(CONSENT)
    .extend({ commandLine: text, copy: z.array(line).default([]) })
    .strict(),
]);
export type Shown = z.output<typeof shownOptions>;

const entry = z.union([
  z.strictObject({ paste: text }),
  z.strictObject({
    typed: z
      .array(z.strictObject({ id: line, used: line.optional(), resets: line.optional() }))
      .max(LIMITS.windows),
  }),
]);

const agentForm = z.strictObject({
  name: line,
  commandLine: text,
  reportsTokenUsage: z.boolean().optional(),
});
export type AgentForm = z.infer<typeof agentForm>;

const document = z.discriminatedUnion('of', [
  z.strictObject({ of: z.literal('run'), id, format: z.enum(keysOf(FORMATS)) }),
  z.strictObject({ of: z.literal('comparison'), ...pair, format: z.literal('md') }),
  z.strictObject({ of: z.literal('search'), id, format: z.literal('md') }),
  z.strictObject({ of: z.literal('audit'), ...usage, format: z.enum(['md', 'html']) }),
  z.strictObject({ of: z.literal('agents'), format: z.enum(['md', 'json']) }),
]);
export type Exportable = z.infer<typeof document>;

export const REQUESTS = {
  rejoin: nothing,
  chooseFile: fileKindSchema,
  forgetFile: fileKindSchema,
  resetFiles: nothing,
  rereadFiles: nothing,
  isThreadAtHand: z.strictObject({ digest: id, expect: line.optional() }),
  check: z.strictObject(adapterChoice),
  agreeToRun: z.strictObject({ shown: shownOptions, consent: consentSchema }),
  startRun: z.strictObject({
    shown: shownOptions,
    accountIdle: z.boolean(),
    readingId: z.int().optional(),
  }),
  cancel: nothing,

  listHistory: z.strictObject({ filter: line, limit: z.int().positive() }),
  listBaselines: z.strictObject({ run: id, filter: line }),
  openRun: id,
  aboutRun: id,
  inspectRun: id,
  inspectRequest: z.strictObject({ id, index: z.int() }),
  importFiles: nothing,
  annotateRun: z.strictObject({ id, note: text }),
  deleteRun: id,
  compareRuns: z.strictObject(pair),

  parseReading: z.strictObject({ entry, destination: destinationSchema }),
  saveReading: z.strictObject({ entry, destination: destinationSchema, note: text }),
  waitingReading: nothing,
  deleteReading: z.int(),
  listReadings: span,
  allowReading: nothing,
  planUsage: z.strictObject(usage),
  // A later `read_at` makes the page ask again.
  auditedSession: z.strictObject({ session: id, span, read_at: z.number() }),
  eraseAudit: nothing,

  listReleases: nothing,
  useRelease: versionSchema,
  borrowAdapterOf: id,
  removeRelease: versionSchema,

  openSearch: id,
  deleteSearch: id,
  startSearch: z.strictObject({ ...searchOf, shown: shownOptions }),
  // These take the id of a watch or a search, and use the spec that made it.
  searchFrom: z.strictObject({ ...searchOf, result: id }),
  resumeSearch: id,
  adoptWatch: id,
  listGaps: id,
  fillGaps: z.strictObject({ result: id, gaps: z.array(z.strictObject({ label: line, text })) }),

  listAgents: nothing,
  openDescriptor: nothing,
  probeAgent: z.strictObject({
    form: agentForm,
    agreed: z.boolean(),
    timeoutSeconds: timeoutSchema,
  }),
  probeClaude: z.strictObject({
    ...adapterChoice,
    consent: consentSchema,
    timeoutSeconds: timeoutSchema,
  }),
  declareAgent: z.strictObject({ key: id, reportsTokenUsage: z.boolean().optional() }),
  deleteAgent: id,

  preview: document,
  save: document,
  copy: text,
  openUsageSettings: nothing,
};

/** A watch's spec as the form holds it. Its folder and replies are among the choices. */
export interface AdoptedWatch {
  commandLine: string;
  runtime_env: string[];
  copy: string[];
  own_programs: boolean;
  stress: boolean;
  choices: Choices;
  /** The adapter that it ran on, if that is no longer chosen. Only a dialog can choose it again. */
  otherAdapter?: string;
}

/** Of a case or a connection: stored, and never exported. */
export interface Internals {
  name: string;
  answer: string | null;
  log: ProtocolLog | null;
  /** Where a case's prompt first differs from its baseline's. */
  diff: BlockDiff | null;
}

/** What the store knows of a run beyond its report. No export holds it. */
export interface AboutRun extends PrivateParts {
  /** Scrubbed. Null if none is stored. */
  command: string | null;
  /** The id of the search that it is a trial of. */
  search: string | null;
}

export interface AgentView {
  key: string;
  report: AgentReport;
  form: AgentForm;
}

export interface PlanUsage {
  chart: Chart | null;
  /** Null until the user has allowed the session files to be read. */
  files: (Omit<AuditView, 'timeline'> & { read_at: number; folders: string[] }) | null;
}

/** Null, where it is possible, means that the user cancelled a dialog. */
interface Replies {
  /** `jobs` has the latest of each kind. */
  rejoin: { choices: Choices; jobs: Partial<Record<JobKind, JobView>> };
  rereadFiles: Choices;
  isThreadAtHand: boolean;
  /** The id that the run will have. */
  agreeToRun: string;
  /** False if the user declined the command. */
  startRun: boolean;
  chooseFile: Choices | null;
  forgetFile: Choices;
  resetFiles: Choices;
  check: Readiness;

  listHistory: HistoryPage;
  /** `suggested` is the latest comparable pass before the run, or else failure. */
  listBaselines: { runs: RunSummary[]; suggested?: string };
  /** The id of the new run. */
  importFiles: string | null;
  openRun: Report;
  aboutRun: AboutRun;
  inspectRun: Internals[];
  inspectRequest: (BlockDiff | null)[];
  compareRuns: Comparison;
  parseReading: ParsedReading;
  saveReading: { saved: StoredReading; warning: string | null };
  annotateRun: { warning: string | null };
  planUsage: PlanUsage;
  listReleases: Catalogue;
  useRelease: Choices;
  borrowAdapterOf: Choices;
  openSearch: SearchResult;
  /** False if the user declined the command. */
  searchFrom: boolean;
  resumeSearch: boolean;
  adoptWatch: AdoptedWatch;
  listGaps: Gap[];
  listReadings: StoredReading[];
  /** The reading that the next live run would start with. */
  waitingReading: StoredReading | null;
  auditedSession: Report;

  listAgents: { agents: AgentView[] };
  openDescriptor: { form: AgentForm; warning: string | null } | null;
  probeAgent: AgentReport | null;
  probeClaude: AgentReport;
  preview: Export;
  save: { name: string } | null;
}

export type RequestName = keyof typeof REQUESTS;
export type Argument<Name extends RequestName> = z.input<(typeof REQUESTS)[Name]>;
export type Reply<Name extends RequestName> = Name extends keyof Replies ? Replies[Name] : void;

export type Handlers = {
  [Name in RequestName]: (
    argument: z.output<(typeof REQUESTS)[Name]>,
  ) => Reply<Name> | Promise<Reply<Name>>;
};

/** An exception would lose its message on the way, so a failure is a value too. */
export type IpcAnswer<T = unknown> = { value: T } | { error: string };

/** The places of the navigation. */
export type Place = 'home' | 'run' | 'history' | 'plan-usage' | 'releases' | 'agents';

export type WindowEvent =
  | { type: 'job'; job: JobView }
  | { type: 'warning'; message: string }
  | { type: 'menu'; command: Place | 'new-run' | 'import' | 'cancel' };

/** What the preload gives the page. */
export interface Bridge {
  request: <Name extends RequestName>(
    name: Name,
    argument: Argument<Name>,
  ) => Promise<IpcAnswer<Reply<Name>>>;
  listen: (listener: (event: WindowEvent) => void) => void;
}
