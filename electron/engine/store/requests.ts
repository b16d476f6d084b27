// One flat row for each request, whatever its source, and the queries on them.
import type { SQLInputValue } from 'node:sqlite';
import { QUARTER, type RequestGroup } from '#shared/audit/audit.ts';
import type { Span } from '#shared/audit/span.ts';
import {
  CLIENT_KINDS,
  PRICES,
  PRICE_UNITS,
  ROW_FIELDS,
  cellsOf,
  rowsOf,
  type Cells,
  type DatedPart,
  type Prices,
  type RequestRow,
} from '#shared/audit/rows.ts';
import { SUMMED } from '#shared/audit/tally.ts';
import type { JudgedRequest } from '#shared/cache/judge.ts';
import { RULES_VERSION } from '#shared/cache/rules-version.ts';
import type { Ledger } from '#shared/requests/ledger.ts';
import { isConversation } from '#shared/requests/request.ts';
import { spendsPlan, type RunRecord } from '#shared/run/record.ts';
import { GAPS } from '#shared/trace/events.ts';
import { COUNTERS } from '#shared/trace/tokens.ts';
import type { Database, Row } from './database.ts';
import { REQUEST_GROUP, REQUEST_QUARTER } from './request-tables.ts';

/** Which requests a query is about. A rehearsal's, a replay's and an import's are never among them. */
export interface Scope {
  /** The digests of session files, or of folders above them. */
  places: string[];
  withLiveRuns: boolean;
  span: Span;
}

export type UsedRequest = Omit<RequestRow, keyof Prices> & {
  run: string | null;
  file: number | null;
};

/** It takes a row's cells, after any parameters that `owner` has for the run, the file and `is_use`. */
function insertion(owner: string): string {
  return `INSERT INTO requests (rules, run, file, is_use, ${ROW_FIELDS.join(', ')})
    VALUES ('${RULES_VERSION}', ${owner}, ${ROW_FIELDS.map(() => '?').join(', ')})`;
}

/** Where a session file has a live run's message too, the file's row counts, as it knows the project. */
const AFTER_ANY_FILE = Number.MAX_SAFE_INTEGER;
/** It takes these from the run's row, which was judged with its prompt in view. An advisor's pass shares only the message. */
const JUDGEMENT: string[] = ['run', 'outcome', 'lost_tokens', 'expired_tokens', 'findings'];

const USED_FIELDS = ['run', 'file', ...ROW_FIELDS].map((field) =>
  JUDGEMENT.includes(field)
    ? `iif(seen.run IS NULL, own.${field}, seen.${field}) AS ${field}`
    : `own.${field}`,
);

/** Defines `used`: the requests of a scope, with each message once. An undated one is in all time only. */
const USED = `
  WITH files AS MATERIALIZED (
    SELECT id FROM session_files WHERE EXISTS (SELECT 1 FROM json_each(?1) WHERE instr(places, value))
  ), seen AS MATERIALIZED (
    SELECT message, ${JUDGEMENT.join(', ')} FROM requests INDEXED BY requests_by_run
    WHERE ?4 AND run IS NOT NULL AND is_use AND outcome <> 'unjudged' GROUP BY message
  ), used AS (
    SELECT ${USED_FIELDS.join(', ')} FROM requests AS own
    LEFT JOIN seen ON seen.message = own.message AND own.purpose <> 'other'
    WHERE coalesce(at, 0) >= ?2 AND coalesce(at, 0) < ?3
      AND iif(file IS NULL, ?4 AND is_use, file IN files)
      AND (copy = 0 OR NOT EXISTS (
        SELECT 1 FROM requests WHERE message = own.message AND copy < own.copy AND +file IN files
      ))
  )`;

/** Most rows have no gap, and skipping one is quicker than adding its 0. */
function sumsOf(groups: string): string {
  return `
  SELECT coalesce(project, '') AS project, coalesce(project_name, '${CLIENT_KINDS.console}') AS project_name, sums.*
  FROM (
    SELECT file, session, model, client, min(at) AS at, count(*) AS requests,
      sum(${COUNTERS.join(' + ')} IS NULL) AS incomplete, count(*) - count(cost_usd) AS unpriced_requests,
      sum(purpose = 'subagent') AS subagent_requests, group_concat(findings) AS findings,
      ${SUMMED.map((field) => `sum(${field}) AS ${field}`).join(', ')},
      ${GAPS.map((field) => `total(${field}) FILTER (WHERE ${field} > 0) AS ${field}`).join(', ')},
      ${PRICES.map((field) => `sum(${field}) / ${PRICE_UNITS}.0 AS ${field}`).join(', ')}
    FROM ${groups}
  ) AS sums LEFT JOIN session_files ON session_files.id = file
  ORDER BY at, session`;
}

function groupOf(row: Row): RequestGroup {
  const lists = JSON.parse(`[${String(row.findings ?? '')}]`) as DatedPart[][];
  return { ...row, parts: lists.flat() } as unknown as RequestGroup;
}

/** Whether a request of this run spent the plan's allowance, and can be counted without counting it twice. */
function isUseOfPlan(run: RunRecord, row: RequestRow): boolean {
  if (!spendsPlan(run)) return false;
  // A watched client keeps its session files. An answer that cannot be matched there is left to them.
  const isUnmatched = row.message === null && isConversation(row) && row.output_tokens !== null;
  return run.kind !== 'watch' || !isUnmatched;
}

/** The cases of the procedure are one piece of work, and so one session. */
export function sessionKeyOf(run: RunRecord, { digests }: Ledger, alias: string | null): string {
  if (run.kind === 'procedure') return run.id;
  return digests.get(alias ?? '') ?? `${run.id} ${alias}`;
}

export class Requests {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  replaceOfRun(run: RunRecord, ledger: Ledger, judged: JudgedRequest[]): void {
    const lists = Array.from(rowsOf(judged, run.runtime.claude_code), (row) => {
      row.message = ledger.digests.get(row.message ?? '') ?? null;
      row.session = sessionKeyOf(run, ledger, row.session);
      // That one of the cases is uncached is what it is for.
      if (run.kind === 'procedure' && row.outcome === 'excused' && !row.expired_tokens)
        row.findings = null;
      row.client = 'console';
      row.copy = AFTER_ANY_FILE;
      return [run.id, isUseOfPlan(run, row) ? 1 : 0, ...cellsOf(row)];
    });
    this.#database.write('DELETE FROM requests WHERE run = ?', run.id);
    this.#database.writeEach(insertion('?, NULL, ?'), lists);
    this.#database.write('UPDATE runs SET rules = ? WHERE id = ?', RULES_VERSION, run.id);
  }

  replaceOfFile(file: number, packed: string): void {
    const rows = JSON.parse(packed) as Cells[];
    this.#database.write('DELETE FROM requests WHERE file = ?', file);
    this.#database.writeEach(insertion(`NULL, ${file}, 1`), rows);
  }

  /** Oldest first. No group reaches across a quarter of an hour. */
  groups(scope: Scope): RequestGroup[] {
    return this.#select(scope, sumsOf(`used GROUP BY ${REQUEST_GROUP}`)).map(groupOf);
  }

  /** One group for each instant of these quarters, which are counted from the epoch. */
  instants(scope: Scope, quarters: number[]): RequestGroup[] {
    const sql = sumsOf(`used WHERE ${REQUEST_QUARTER} IN (SELECT value FROM json_each(?5))
      GROUP BY ${REQUEST_GROUP}, at`);
    return this.#select(scope, sql, JSON.stringify(quarters)).map(groupOf);
  }

  /** When the quarter of these files' first request began. */
  startOfFiles(keys: string[]): number | null {
    const sql = `SELECT min((SELECT min(${REQUEST_QUARTER}) FROM requests WHERE file = id)) * ${QUARTER} AS at
      FROM session_files WHERE key IN (SELECT value FROM json_each(?))`;
    return this.#database.rows(sql, JSON.stringify(keys))[0]?.at as number | null;
  }

  list(scope: Scope, session?: string): UsedRequest[] {
    const sql = 'SELECT * FROM used WHERE ?5 IS NULL OR session = ?5 ORDER BY at';
    return this.#select(scope, sql, session ?? null) as unknown as UsedRequest[];
  }

  /** Each list holds the session files that have one message in common. */
  filesThatOverlap(): number[][] {
    const sql = `SELECT DISTINCT json_group_array(file) AS files FROM requests INDEXED BY requests_by_message
      WHERE message IS NOT NULL AND file IS NOT NULL GROUP BY message HAVING count(*) > 1`;
    return this.#database.rows(sql).map(({ files }) => JSON.parse(String(files)) as number[]);
  }

  /** The finished live runs that today's rules have not judged. No query is about any other run. */
  outdatedRuns(): string[] {
    const sql = `SELECT id FROM runs WHERE rules IS NOT ? AND json_valid(summary)
      AND summary ->> 'mode' = 'live' AND summary ->> 'verdict' IS NOT 'running'`;
    return this.#database.rows(sql, RULES_VERSION).map(({ id }) => String(id));
  }

  /** When each live run sent its first request. */
  startsOfLiveRuns(): number[] {
    const sql = `SELECT min(at) AS at FROM requests INDEXED BY requests_by_run
      WHERE run IS NOT NULL AND is_use AND at IS NOT NULL GROUP BY run`;
    return this.#database.rows(sql).map(({ at }) => Number(at));
  }

  #select({ places, span, withLiveRuns }: Scope, query: string, ...more: SQLInputValue[]): Row[] {
    const values = [JSON.stringify(places), span.from, span.to, withLiveRuns ? 1 : 0];
    return this.#database.rows(`${USED} ${query}`, ...values, ...more);
  }
}
