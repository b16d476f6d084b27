// Whatever the window asks of the store. Any of it can be slow, so it runs in a thread of its own,
// where it holds up neither the window nor a spend guard.
import type { Context } from '#engine/context.ts';
import {
  annotate,
  clockFor,
  correctedBy,
  deleteReading,
  deleteRun,
  saveReading,
  type Saved,
} from '#engine/history.ts';
import { inspectRequests, inspectRun } from '#engine/inspect.ts';
import { runJob, type JobSpec } from '#engine/jobs/job.ts';
import type { Environment } from '#engine/process/child.ts';
import { declare } from '#engine/sources/probe/descriptors.ts';
import type { RunQuery } from '#engine/store/runs.ts';
import type { Agent } from '#shared/agents/probe.ts';
import type { BlockDiff } from '#shared/cache/block-diff.ts';
import { unique } from '#shared/collections.ts';
import type { Handlers, Internals, PlanUsage } from '#shared/ipc.ts';
import { parsePaste } from '#shared/plan-usage/paste.ts';
import type { Reading, StoredReading } from '#shared/plan-usage/reading.ts';
import { seriesOf } from '#shared/plan-usage/series.ts';
import { parseTyped } from '#shared/plan-usage/typed.ts';
import { differencesInKind } from '#shared/report/compare.ts';
import { exportReport } from '#shared/report/export.ts';
import type { Format } from '#shared/report/formats.ts';
import type { Report } from '#shared/report/schema.ts';
import type { RunSummary } from '#shared/report/summary.ts';
import { DAY } from '#shared/time.ts';

const OFFERED_RUNS = 200;

type Entered = Parameters<Handlers['parseReading']>[0];

/** What it takes to ask Claude Code for the organisation's name, which a note must not keep. */
export interface NoteSetting {
  env: Environment;
  adapter: string | undefined;
}

export class StoreQueries {
  readonly #context: Context;
  #importing = new AbortController();

  constructor(context: Context) {
    this.#context = context;
  }

  report(id: string): Report {
    return this.#context.store.runs.report(id);
  }

  listRuns(query: RunQuery): RunSummary[] {
    // A command line that shares the store can have been killed at any time.
    this.#context.store.recover();
    return this.#context.store.runs.list(query);
  }

  listBaselines(report: Report, filter: string): RunSummary[] {
    const others = this.#context.store.runs.list({ filter }).filter(({ id }) => id !== report.id);
    const likeliest = others
      .filter(
        ({ verdict, kind, mode }) =>
          verdict === 'passed' && kind === report.kind && mode === report.mode,
      )
      .slice(0, OFFERED_RUNS)
      .find(({ id }) => differencesInKind(this.report(id), report).length === 0);
    return unique([likeliest ?? [], others.slice(0, OFFERED_RUNS)].flat());
  }

  inspectRun(id: string): Internals[] {
    return inspectRun(this.#context, id);
  }

  inspectRequest(id: string, index: number): BlockDiff | null {
    return inspectRequests(this.#context, id, [index])[0] ?? null;
  }

  exportReport(run: string | Report, format: Format): string {
    return exportReport(typeof run === 'string' ? this.report(run) : run, format);
  }

  async annotate(
    id: string,
    note: string,
    { env, adapter }: NoteSetting,
  ): Promise<{ warning: string | null }> {
    const { warning } = await annotate({ ...this.#context, env }, id, note, adapter);
    return { warning };
  }

  deleteRun(id: string): void {
    deleteRun(this.#context, id);
  }

  parseReading({ entry, destination }: Entered): Reading {
    const corrected = correctedBy(this.#context, destination);
    const clock = clockFor(corrected);
    return 'paste' in entry
      ? parsePaste(entry.paste, clock)
      : parseTyped(entry.typed, clock, corrected);
  }

  saveReading(
    entered: Entered & { note: string },
    { env, adapter }: NoteSetting,
  ): Promise<Saved<StoredReading>> {
    const reading = { ...this.parseReading(entered), note: entered.note };
    return saveReading({ ...this.#context, env }, reading, entered.destination, adapter);
  }

  deleteReading(id: number): void {
    deleteReading(this.#context, id);
  }

  planUsage(days: number): PlanUsage {
    const { readings: stored, runs: all } = this.#context.store;
    const now = Date.now();
    const since = new Date(now - days * DAY).toISOString();
    const readings = stored.between(since);
    const runs = all
      .list({ filter: 'live' })
      .filter((run) => run.mode === 'live' && run.started_at >= since);
    return { now, readings, series: seriesOf(readings), runs };
  }

  agents(): Agent[] {
    return this.#context.store.agents.list();
  }

  declareAgent(key: string, reportsTokenUsage: boolean | undefined): void {
    declare(this.#context, key, reportsTokenUsage);
  }

  deleteAgent(key: string): void {
    this.#context.store.agents.delete(key);
  }

  /** The job that is all reading and storing. Returns its run's id. */
  async importFiles(spec: JobSpec<'import'>, env: Environment): Promise<string> {
    const { signal } = (this.#importing = new AbortController());
    return (await runJob({ ...this.#context, env }, spec, { signal })).id;
  }

  cancelImport(): void {
    this.#importing.abort();
  }
}
