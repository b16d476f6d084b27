// Where the user is, and what they have said so far. Facts about runs live in the main process.
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { DEFAULTS, DEFAULT_MAX_REQUESTS } from '#shared/base/defaults.ts';
import type { Choices } from '#shared/fronts/choices.ts';
import type { Place } from '#shared/fronts/ipc.ts';
import { BUSY, type JobKind, type JobView } from '#shared/fronts/jobs.ts';
import { DEFAULT_PROCEDURE } from '#shared/procedure/options.ts';
import type { Report } from '#shared/report/schema.ts';
import type { ReportMode } from '#shared/run/modes.ts';
import type { RunOptions } from '#shared/run/options.ts';
import type { Consent } from '#shared/spending/consent.ts';
import type { Readiness } from '#shared/spending/prerequisites.ts';
import type { Gap } from '#shared/trials/spec.ts';
import type { Query } from './api.ts';
import type { Draft } from './drafts.ts';
import type { RunState } from './steps.ts';

/** A stored run and a search have screens of their own, under the history. */
export type Screen = Place | 'result' | 'search';

export type Options = Omit<RunOptions, keyof Consent>;

/** What the user says about their own client. Options that both kinds have are in `Options`. */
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
  /** The answer to the chosen thread, if the user gives one. */
  expected: string;
  client: ClientOptions;
  search: 'sweep' | 'bisect';
  /** The releases to compare, as typed. */
  versions: string;
  /** The id of the search that its screen shows. */
  openedSearch: string;
  /** The stored run that its screen shows. */
  openedRun: { id: string; view: 'report' | 'after' };
  gapsRequest: GapsRequest | null;
  /** The history's. */
  filter: string;
  choices: Choices;
  accountIdle: boolean;
  /** The reading that the user went on with, which then holds however long they take to send. */
  readingId: number | undefined;
  /** By form. A reading that is half typed outlives a look at another screen. */
  drafts: Record<string, Draft | undefined>;
  /** A new agent's command, until it is probed or cancelled. */
  probeCommand: string;
  /** The latest of each kind, as the main process tells of them. */
  jobs: Partial<Record<JobKind, JobView>>;
  /** Those jobs that ended while the user was on another screen. */
  unseen: JobKind[];
  /** The flow stays where it is until a reading has been saved. */
  isSaving: boolean;
  /** Something to know about what the user has just done. */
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
      screen: 'home',
      run: AT_SETUP,
      kind: 'procedure',
      options: DEFAULT_OPTIONS,
      expected: '',
      client: DEFAULT_CLIENT,
      search: 'bisect',
      versions: '',
      openedSearch: '',
      openedRun: { id: '', view: 'report' },
      unseen: [],
      filter: '',
      accountIdle: false,
      readingId: undefined,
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

/** Why no other work can start now. */
export function busyObstacle(flow: Flow): string | null {
  return hasWorkInProgress(flow) ? BUSY : null;
}

export function setDraft(form: string, draft: Draft | undefined): void {
  update(({ drafts }) => ({ drafts: { ...drafts, [form]: draft } }));
}

/** Holds the flow, and any open dialog, until something is stored. */
export function whileSaving<T>(saving: Promise<T>): Promise<T> {
  update({ isSaving: true });
  return saving.finally(() => update({ isSaving: false }));
}

export function modeIn(flow: Flow): ReportMode {
  return (reportIn(flow) ?? flow.options).mode;
}

export function kindIn(flow: Flow): Report['kind'] {
  return reportIn(flow)?.kind ?? flow.kind;
}
