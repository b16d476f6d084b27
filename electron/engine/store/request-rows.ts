// Each finished run's requests, as rows that can be found by their time. The trace is their source.
import type { Report } from '#shared/report/schema.ts';
import { COUNTERS } from '#shared/trace/tokens.ts';

export const REQUESTS_TABLE = `
  CREATE TABLE IF NOT EXISTS requests (
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at TEXT,
    purpose TEXT NOT NULL,
    model TEXT,
    ${COUNTERS.map((counter) => `${counter} INTEGER`).join(', ')},
    lost_tokens INTEGER,
    PRIMARY KEY (run, number)
  );
  CREATE INDEX IF NOT EXISTS requests_by_time ON requests (at);`;

const FIELDS = ['at', 'purpose', 'model', ...COUNTERS, 'lost_tokens'] as const;

/** Takes a run's id, and what `requestRowsOf` gives. */
export const INSERT_REQUESTS = `INSERT OR REPLACE INTO requests
  SELECT ?, key + 1, ${FIELDS.map((_, column) => `value ->> ${column}`).join(', ')} FROM json_each(?)`;

export function requestRowsOf({ model_requests }: Report): string {
  return JSON.stringify(model_requests.map((request) => FIELDS.map((field) => request[field])));
}
