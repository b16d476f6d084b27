import { z } from 'zod';
import { InputError } from '#shared/base/input.ts';
import { buildReport } from '#shared/report/build.ts';
import type { Report } from '#shared/report/schema.ts';
import { runsMatching } from '#shared/report/search.ts';
import { summarize, type RunSummary } from '#shared/report/summary.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { runRecordSchema, type RunRecord } from '#shared/run/record.ts';
import { DAY } from '#shared/base/time.ts';
import type { TraceEvent } from '#shared/trace/events.ts';
import type { Database } from './database.ts';
import type { Readings } from './readings.ts';

export interface RunQuery {
  /** Words that a run's row must all show. */
  filter?: string;
  limit?: number;
}

export class Runs {
  readonly #database: Database;
  readonly #readings: Readings;

  constructor(database: Database, readings: Readings) {
    this.#database = database;
    this.#readings = readings;
  }

  save(run: RunRecord, report: Report): void {
    const summary = summarize(report);
    this.#database.write(
      `INSERT INTO runs (id, summary, record) VALUES (?, ?, ?)
       ON CONFLICT (id) DO UPDATE
       SET summary = excluded.summary, record = excluded.record`,
      run.id,
      JSON.stringify(summary),
      JSON.stringify(run),
    );
  }

  /** Saves a changed record, and works out its summary anew. */
  update(run: RunRecord): Report {
    const report = this.#reportOf(run);
    this.save(run, report);
    return report;
  }

  /** `events` is a JSON array. What is already stored is never written again. */
  append(id: string, events: string): void {
    this.#database.write('INSERT INTO traces (run, events) VALUES (?, ?)', id, events);
  }

  trace(id: string): TraceEvent[] {
    const sql = 'SELECT events FROM traces WHERE run = ? ORDER BY position';
    return this.#database.documents(z.custom<TraceEvent[]>(Array.isArray), sql, id).flat();
  }

  find(id: string): RunRecord | undefined {
    const which = id === 'last' ? 'WHERE is_listed ORDER BY position DESC LIMIT ?' : 'WHERE id = ?';
    const sql = `SELECT record FROM runs ${which}`;
    return this.#database.documents(runRecordSchema, sql, id === 'last' ? 1 : id)[0];
  }

  get(id: string): RunRecord {
    const run = this.find(id.trim().toLowerCase());
    if (!run && id === 'last') throw new InputError('There are no runs yet.');
    if (!run) throw new InputError(`There is no run “${id}”.`);
    return run;
  }

  report(id: string): Report {
    return this.#reportOf(this.get(id));
  }

  #reportOf(run: RunRecord): Report {
    const own = this.#readings.ofRun(run.id);
    // A reading of up to a week before can announce a reset.
    const since = (time: string): string => new Date(Date.parse(time) - 7 * DAY).toISOString();
    const during = own[0]
      ? this.#readings.between(since(own[0].taken_at), own.at(-1)?.taken_at)
      : [];
    return buildReport(
      run,
      Ledger.of(this.trace(run.id)),
      own,
      during.filter((reading) => reading.run !== run.id),
    );
  }

  /** Newest first. */
  list({ filter = '', limit = -1 }: RunQuery): RunSummary[] {
    const sql = 'SELECT summary FROM runs WHERE is_listed ORDER BY position DESC LIMIT ?';
    const newest = (count: number): RunSummary[] =>
      this.#database.documents(z.custom<RunSummary>(), sql, count);
    return filter.trim()
      ? runsMatching(filter, newest(-1)).slice(0, limit < 0 ? undefined : limit)
      : newest(limit);
  }

  delete(id: string): void {
    this.#database.erase('DELETE FROM runs WHERE id = ?', id);
  }
}
