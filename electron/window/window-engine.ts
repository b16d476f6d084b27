import { addAbortListener } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import type { BrowserWindow } from 'electron';
import { createContext, type Context, type Settings } from '#engine/context/context.ts';
import { randomId } from '#engine/base/digest.ts';
import type { JobControl } from '#engine/context/control.ts';
import { runJob, type JobResult, type JobSpec } from '#engine/jobs/job.ts';
import type { Environment } from '#engine/platform/system.ts';
import { loginShellEnvironment } from '#engine/platform/login-shell.ts';
import { Stop } from '#shared/messages/fault.ts';
import type { JobKind, JobProgress } from '#shared/fronts/jobs.ts';
import type { Report } from '#shared/report/schema.ts';
import { wasStored } from '#shared/report/summary.ts';
import type { Consent } from '#shared/spending/consent.ts';
import { ChosenFiles } from './chosen-files.ts';
import { ResultScenarios } from './result-scenarios.ts';
import { StoreQueries } from './store-queries.ts';
import { WindowJobs } from './window-jobs.ts';

/** Runs the engine for the window: in a terminal's environment, and cancelled when it closes. */
export class WindowEngine {
  readonly window: BrowserWindow;
  readonly home: string;
  readonly files: ChosenFiles;
  readonly jobs: WindowJobs;
  readonly queries: BirpcReturn<StoreQueries>;
  readonly scenarios: ResultScenarios;
  /** It holds for one start of this very run, files and all. */
  agreed: { id: string; terms: unknown; consent: Consent } | undefined;
  /** Files that were dropped on the window, until the page asks for their import. */
  dropped: string[] = [];
  readonly #context: Context;
  readonly #closing = new AbortController();
  readonly #pending = new Set<Promise<unknown>>();
  #shell: Promise<Environment> | undefined;
  #threadJob: JobControl | undefined;

  constructor(window: BrowserWindow, settings: Settings) {
    this.window = window;
    this.#context = createContext(settings);
    this.home = this.#context.home;
    this.files = new ChosenFiles(this.home);
    this.jobs = new WindowJobs(window);
    const thread = new Worker(join(import.meta.dirname, 'store-thread.cjs'), {
      workerData: settings,
    });
    this.queries = createBirpc<StoreQueries>(
      { onProgress: (progress: JobProgress) => this.#threadJob?.onProgress?.(progress) },
      {
        post: (message) => thread.postMessage(message),
        on: (listener) => thread.on('message', listener),
        timeout: -1,
      },
    );
    this.scenarios = new ResultScenarios(this.#context, (id) => this.queries.specOf(id));
  }

  /** The path of an adapter that the user chose. */
  get adapter(): string | undefined {
    return this.files.paths.adapter;
  }

  /** The report in hand, if the store failed to keep it. */
  unstored(id: string): Report | undefined {
    return Object.values(this.jobs.views).find(
      ({ report }) => report?.id === id && !wasStored(report),
    )?.report;
  }

  async reportOf(id: string): Promise<Report> {
    return this.unstored(id) ?? this.queries.report(id);
  }

  /** The user may have just mended their shell's start-up files. */
  forgetShell(): void {
    this.#shell = undefined;
  }

  /** For what needs the user's variables. The window does not wait for it as it closes. */
  async inShell<T>(query: (env: Environment) => Promise<T>): Promise<T> {
    return query(await (this.#shell ??= loginShellEnvironment()));
  }

  /** For work that may start a program. The window waits for it as it closes. */
  async perform<T>(work: (context: Context, signal: AbortSignal) => Promise<T>): Promise<T> {
    const result = this.inShell((env) =>
      work({ ...this.#context, env: { ...env } }, this.#closing.signal),
    );
    this.#pending.add(result);
    return result.finally(() => this.#pending.delete(result));
  }

  /** `ending` is what the result adds to the job's view. */
  start<Kind extends JobKind>(
    spec: JobSpec<Kind> & { id?: string },
    ending?: (result: JobResult<Kind>) => JobProgress,
  ): Promise<JobResult<Kind>> {
    const work = (control: JobControl): Promise<JobResult<Kind>> =>
      this.perform((context, closing) =>
        runJob<Kind>(context, spec, {
          ...control,
          signal: AbortSignal.any([control.signal, closing]),
        }),
      );
    return this.jobs.run(spec.kind, spec.id ?? randomId(), work, ending);
  }

  /** For a job that is all reading and storing, and so runs in the store's thread. */
  startInThread<T>(kind: JobKind, work: (env: Environment) => Promise<T>): Promise<T> {
    return this.jobs.run(kind, randomId(), (control) =>
      this.perform(async ({ env }, closing) => {
        this.#threadJob = control;
        const listening = addAbortListener(
          AbortSignal.any([control.signal, closing]),
          () => void this.queries.cancelJob(),
        );
        return work(env).finally(() => listening[Symbol.dispose]());
      }),
    );
  }

  async close(): Promise<void> {
    this.#closing.abort(new Stop('console_closed'));
    await Promise.allSettled(this.#pending);
    this.#context.store.database.close();
  }
}
