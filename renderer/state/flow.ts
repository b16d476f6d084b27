// Where the operator is, and what they have said so far. Facts about runs live in the main process.
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { keysOf } from '#shared/base/collections.ts';
import { DEFAULTS, DEFAULT_MAX_REQUESTS } from '#shared/base/defaults.ts';
import type { Choices, Screen } from '#shared/fronts/ipc.ts';
import type { JobKind, JobView } from '#shared/fronts/jobs.ts';
import type { StoredReading } from '#shared/plan-usage/reading.ts';
import { DEFAULT_PROCEDURE } from '#shared/procedure/options.ts';
import type { Report } from '#shared/report/schema.ts';
import type { RunOptions } from '#shared/run/options.ts';
import type { Consent } from '#shared/spending/consent.ts';
import type { Readiness } from '#shared/spending/prerequisites.ts';
import type { Gap } from '#shared/trials/spec.ts';
import type { Query } from './api.ts';
import type { Draft } from './drafts.ts';

export const STEPS = {
  setup: 'Mode and model',
  prerequisites: 'Prerequisites',
  credits: 'Usage credits',
  before: 'Plan usage before',
  cases: 'Cache cases',
  after: 'Plan usage after',
  report: 'Report',
} as const;
export type Step = keyof typeof STEPS;
export type ResultStep = 'cases' | 'after' | 'report';

/** A free run has no credits to agree to, and moves no meter. */
export function stepsFor({ mode, kind }: Pick<Report, 'mode'> & Partial<Report>): Step[] {
  if (mode === 'imported' || kind === 'probe') return [];
  return mode === 'live' ? keysOf(STEPS) : ['setup', 'prerequisites', 'cases', 'report'];
}

export type Options = Omit<RunOptions, keyof Consent>;

/** What the operator says about their own client. Options that both kinds have are in `Options`. */
export interface ClientOptions {
  commandLine: string;
  maxRequests: number;
  /** A NAME=VALUE on each line. */
  runtimeEnv: string;
  /** A path on each line. */
  copy: string;
  ownPrograms: boolean;
  stress: boolean;
}

/** A run is in exactly one of these, and an event can only touch the one whose id it carries. */
export type RunState =
  | {
      phase: 'preparing';
      step: Exclude<Step, 'after' | 'report'>;
      /** Empty while the check runs. */
      readiness: Query<Readiness>;
      /** The id that the agreed run will have. */
      agreedId?: string;
    }
  | { phase: 'running'; step: 'cases'; id: string; report?: Report }
  /** One that has ended, or that the command line is running. */
  | { phase: 'shown'; step: ResultStep; id: string; report?: Report };

/** A watch or a search that cannot run again until the user has put back what was scrubbed. */
export interface GapsRequest {
  result: string;
  gaps: Gap[];
  close: (isFilled: boolean) => void;
}

export interface Flow {
  screen: Screen;
  run: RunState;
  /** What the next run qualifies. */
  kind: 'procedure' | 'watch';
  options: Options;
  /** The answer to the chosen thread, if the operator gives one. */
  expected: string;
  client: ClientOptions;
  /** Whether the options are those of an earlier run, and not a form that is being filled in. */
  areOptionsUsed: boolean;
  search: 'sweep' | 'bisect';
  /** The releases to compare, as typed. */
  versions: string;
  /** The id of the search that its screen shows. */
  openedSearch: string;
  gapsRequest: GapsRequest | null;
  /** The history's. */
  filter: string;
  choices: Choices;
  accountIdle: boolean;
  /** It waits for the first run that sends something. */
  before: StoredReading | null;
  /** By form. A reading that is half typed outlives a look at another screen. */
  drafts: Record<string, Draft | undefined>;
  /** A new agent's command, until it is probed or cancelled. */
  probeCommand: string;
  /** The latest of each kind, as the main process tells of them. */
  jobs: Partial<Record<JobKind, JobView>>;
  /** The flow stays where it is until a reading has been saved. */
  isSaving: boolean;
  /** Something to know about what the operator has just done. */
  warning: string | null;
}

export const DEFAULT_OPTIONS: Options = {
  mode: 'rehearsal',
  candidate: false,
  ...DEFAULTS,
  ...DEFAULT_PROCEDURE,
};
export const DEFAULT_CLIENT: ClientOptions = {
  commandLine: '',
  maxRequests: DEFAULT_MAX_REQUESTS,
  runtimeEnv: '',
  copy: '',
  ownPrograms: false,
  stress: true,
};
export const AT_SETUP: RunState = { phase: 'preparing', step: 'setup', readiness: {} };

/** These start anew with each page. */
const FLEETING = {
  choices: {},
  jobs: {},
  gapsRequest: null,
  isSaving: false,
  warning: null,
};

export const useFlow = create<Flow>()(
  persist(
    (): Flow => ({
      screen: 'qualify',
      run: AT_SETUP,
      kind: 'procedure',
      options: DEFAULT_OPTIONS,
      expected: '',
      client: DEFAULT_CLIENT,
      areOptionsUsed: false,
      search: 'bisect',
      versions: '',
      openedSearch: '',
      filter: '',
      accountIdle: false,
      before: null,
      drafts: {},
      probeCommand: '',
      ...FLEETING,
    }),
    // It outlives a reload, in memory only. Reports and checks are asked for again.
    {
      name: 'flow',
      storage: createJSONStorage(() => sessionStorage),
      partialize: ({ run, ...flow }) => ({
        ...flow,
        ...FLEETING,
        run:
          run.phase === 'preparing'
            ? { ...AT_SETUP, step: run.step }
            : { ...run, report: undefined },
      }),
    },
  ),
);
export const current = useFlow.getState;

export function update(change: Partial<Flow> | ((flow: Flow) => Partial<Flow>)): void {
  useFlow.setState(change);
}

export function reportIn({ run }: Flow): Report | undefined {
  return run.phase === 'preparing' ? undefined : run.report;
}

export function readinessIn({ run }: Flow): Query<Readiness> | undefined {
  return run.phase === 'preparing' ? run.readiness : undefined;
}

/** There is never more than one. */
export function jobInProgress({ jobs }: Flow): JobView | undefined {
  return Object.values(jobs).find((job) => job.isRunning);
}

export function hasWorkInProgress(flow: Flow): boolean {
  return flow.run.phase === 'running' || jobInProgress(flow) !== undefined;
}

export function setDraft(form: string, draft: Draft | undefined): void {
  update(({ drafts }) => ({ drafts: { ...drafts, [form]: draft } }));
}

/** Holds the flow, and any open dialog, until something is stored. */
export function whileSaving<T>(saving: Promise<T>): Promise<T> {
  update({ isSaving: true });
  return saving.finally(() => update({ isSaving: false }));
}

export function kindIn(flow: Flow): Report['kind'] {
  return reportIn(flow)?.kind ?? flow.kind;
}

function filledLines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

export function runtimeEnvOf({ runtimeEnv }: ClientOptions): string[] {
  return filledLines(runtimeEnv);
}

/** A path that was copied from a terminal comes in quotes, or with its spaces escaped. */
export function pathsToCopy({ copy }: ClientOptions): string[] {
  return filledLines(copy).map((path) =>
    path.replace(/^(["'])(.*)\1$/, '$2').replaceAll('\\ ', ' '),
  );
}
