import { QUARTER } from '#shared/audit/audit.ts';

export const REQUEST_QUARTER = `at / ${QUARTER}`;
/** What an audit groups by. An index spares it a sort, which would double its time. */
export const REQUEST_GROUP = `file, ${REQUEST_QUARTER}, session, model, client`;

/** A request belongs to a run or to a session file. It can be made again from that one's facts. */
export const REQUEST_TABLES = `
  CREATE TABLE IF NOT EXISTS session_files (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    places TEXT NOT NULL,
    state TEXT NOT NULL,
    project TEXT NOT NULL,
    project_name TEXT NOT NULL,
    damaged_lines INTEGER NOT NULL,
    rules TEXT,
    is_linked INTEGER NOT NULL DEFAULT 0,
    needs TEXT,
    offers TEXT
  );
  CREATE TABLE IF NOT EXISTS session_facts (
    file INTEGER PRIMARY KEY REFERENCES session_files (id) ON DELETE CASCADE,
    facts BLOB NOT NULL
  );
  CREATE TABLE IF NOT EXISTS requests (
    run TEXT REFERENCES runs (id) ON DELETE CASCADE,
    file INTEGER REFERENCES session_files (id) ON DELETE CASCADE,
    is_use INTEGER NOT NULL,
    rules TEXT NOT NULL,
    message TEXT,
    session TEXT,
    client TEXT NOT NULL,
    at INTEGER,
    purpose TEXT NOT NULL,
    model TEXT,
    input_tokens INTEGER,
    cache_creation_input_tokens INTEGER,
    cache_read_input_tokens INTEGER,
    output_tokens INTEGER,
    outcome TEXT NOT NULL,
    lost_tokens INTEGER,
    expired_tokens INTEGER,
    compactions INTEGER NOT NULL,
    unseen_tokens INTEGER NOT NULL,
    unfinished_outputs INTEGER NOT NULL,
    invalid_counters INTEGER NOT NULL,
    turn_totals INTEGER NOT NULL,
    findings TEXT,
    copy INTEGER NOT NULL,
    cost_usd INTEGER,
    read_usd INTEGER,
    output_usd INTEGER,
    long_context_usd INTEGER,
    dearer_writes_usd INTEGER
  );
  CREATE INDEX IF NOT EXISTS requests_by_run ON requests (run) WHERE run IS NOT NULL;
  CREATE INDEX IF NOT EXISTS requests_by_group ON requests (${REQUEST_GROUP});
  CREATE INDEX IF NOT EXISTS requests_by_message ON requests (message, file) WHERE message IS NOT NULL;`;
