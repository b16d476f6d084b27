// Whatever the window asks of the store. Any of it can be slow, so it runs in a thread of its own,
// where it holds up neither the window nor a spend guard.
import type { Context } from '#engine/context/context.ts';
import {
  annotate,
  clockFor,
  correctedBy,
  deleteReading,
  deleteRun,
  saveReading,
  type Saved,
} from '#engine/history/history.ts';
import { historyPage } from '#engine/history/history-page.ts';
import { inspectRequest, inspectRun, privateParts } from '#engine/history/inspect.ts';
import { searchResult } from '#engine/history/search-result.ts';
import type { JobControl } from '#engine/context/control.ts';
import { runJob } from '#engine/jobs/job.ts';
import { waitingReading } from '#engine/launch/reading-before.ts';
import type { Environment } from '#engine/platform/system.ts';
import { readingsIn } from '#engine/history/audit-picture.ts';
import { auditedSession } from '#engine/history/audited-session.ts';
import { declare } from '#engine/sources/probe/descriptors.ts';
import type { Agent } from '#shared/agents/probe.ts';
import type { Span } from '#shared/audit/span.ts';
import type { BlockDiff } from '#shared/cache/block-diff.ts';
import { unique } from '#shared/base/collections.ts';
import type { Export } from '#shared/document/export.ts';
import type { HistoryPage } from '#shared/fronts/history.ts';
import type {
  AboutRun,
  Argument,
  Handlers,
  Internals,
  PlanUsage,
  Reply,
} from '#shared/fronts/ipc.ts';
import { parsePaste } from '#shared/plan-usage/paste.ts';
import type { ParsedReading, StoredReading } from '#shared/plan-usage/reading.ts';
import { parseTyped } from '#shared/plan-usage/typed.ts';
import type { Verdict } from '#shared/messages/reasons.ts';
import { differencesInKind } from '#shared/comparison/compare.ts';
import { reportExport } from '#shared/report/export.ts';
import type { Format } from '#shared/report/formats.ts';
import type { Report } from '#shared/report/schema.ts';
import type { RunSummary } from '#shared/report/summary.ts';
import { trialRunIds, type SearchResult } from '#shared/trials/search.ts';
import { commandLineOf, type Spec } from '#shared/trials/spec.ts';
import { UsageQueries, metersAlone } from './usage-queries.ts';

const OFFERED_RUNS = 200;

type Entered = Parameters<Handlers['parseReading']>[0];

/** What it takes to ask Claude Code for the organisation's name, which a note must not keep. */
export interface NoteSetting {
  env: Environment;
  adapter: string | undefined;
}

export class StoreQueries {
  readonly #context: Context;
  readonly #onProgress: JobControl['onProgress'];
  readonly #usage = new UsageQueries();
  #job = new AbortController();

  constructor(context: Context, onProgress: JobControl['onProgress']) {
    this.#onProgress = onProgress;
    this.#context = context;
  }

  report(id: string): Report {
    return this.#context.store.runs.report(id);
  }

  listHistory(query: Argument<'listHistory'>): HistoryPage {
    // A command line that shares the store can have been killed at any time.
    this.#context.store.recover();
    return historyPage(this.#context, query);
  }

  listBaselines(report: Report, filter: string): Reply<'listBaselines'> {
    const others = this.#context.store.runs.list({ filter }).filter(({ id }) => id !== report.id);
    // A trial ran with a change that the user did not make.
    const trials = trialRunIds(this.#context.store.searches.list());
    const earlier = others.filter(
      ({ id, kind, mode, started_at }) =>
        !trials.has(id) &&
        kind === report.kind &&
        mode === report.mode &&
        started_at <= report.started_at,
    );
    const comparable = (wanted: Verdict): RunSummary | undefined =>
      earlier
        .filter(({ verdict }) => verdict === wanted)
        .slice(0, OFFERED_RUNS)
        .find(({ id }) => differencesInKind(this.report(id), report).length === 0);
    const suggested = comparable('passed') ?? comparable('failed');
    return {
      runs: unique([suggested ?? [], others.slice(0, OFFERED_RUNS)].flat()),
      suggested: suggested?.id,
    };
  }

  /** The console's own release that a run used, if any. */
  releaseOf(id: string): string | undefined {
    return this.#context.store.runs.find(id)?.adapter?.release;
  }

  openSearch(id: string): SearchResult {
    this.#context.store.recover();
    return searchResult(this.#context, this.#context.store.searches.get(id));
  }

  /** Of a watch or a search. */
  specOf(id: string): Spec | undefined {
    const { runSpecs, searches } = this.#context.store;
    return runSpecs.find(id) ?? searches.specOf(id);
  }

  deleteSearch(id: string): void {
    this.#context.store.searches.delete(id);
  }

  aboutRun(run: string | Report): AboutRun {
    const report = typeof run === 'string' ? this.report(run) : run;
    const search = this.#context.store.searches
      .list()
      .find(({ trials }) => trials.some((trial) => trial.run === report.id));
    return {
      command: commandLineOf(this.specOf(report.id)),
      ...privateParts(this.#context, report),
      search: search?.id ?? null,
    };
  }

  inspectRun(id: string): Internals[] {
    return inspectRun(this.#context, id);
  }

  inspectRequest(id: string, index: number): (BlockDiff | null)[] {
    return inspectRequest(this.#context, id, index);
  }

  exportRun(run: string | Report, format: Format): Export {
    return reportExport(typeof run === 'string' ? this.report(run) : run, format);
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

  parseReading({ entry, destination }: Entered): ParsedReading {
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

  waitingReading(): StoredReading | null {
    return waitingReading(this.#context.store) ?? null;
  }

  deleteReading(id: number): void {
    deleteReading(this.#context, id);
  }

  listReadings(span: Span): StoredReading[] {
    return readingsIn(this.#context, span);
  }

  metersAlone(span: Span): PlanUsage {
    return metersAlone(this.#context, span);
  }

  planUsage(view: Argument<'planUsage'>, env: Environment): Promise<PlanUsage> {
    return this.#usage.planUsage({ ...this.#context, env }, view);
  }

  auditedSession(session: string, span: Span, env: Environment): Report {
    return auditedSession({ ...this.#context, env }, session, span);
  }

  eraseAudit(): Promise<void> {
    return this.#usage.erase(this.#context);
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

  /** Returns its run's id. */
  async importFiles(paths: string[], env: Environment): Promise<string> {
    return (await runJob({ ...this.#context, env }, { kind: 'import', paths }, this.#control())).id;
  }

  cancelJob(): void {
    this.#job.abort();
  }

  #control(): JobControl {
    this.#job = new AbortController();
    return { signal: this.#job.signal, onProgress: this.#onProgress };
  }
}
