/** A spec is kept apart from the result that it made, so that no report or export can come to hold it. */
export const SEARCH_TABLES = `
  CREATE TABLE IF NOT EXISTS trial_searches (id TEXT PRIMARY KEY, search TEXT NOT NULL, spec TEXT);
  CREATE TABLE IF NOT EXISTS run_specs (
    run TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    spec TEXT NOT NULL
  );`;
