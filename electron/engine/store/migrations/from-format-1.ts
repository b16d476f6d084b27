// Format 1 kept each case's sums in its run's record, and its log beside it.
import type { DatabaseSync } from 'node:sqlite';
import { PIN, agentsIn, type ProtocolLog } from './frozen.ts';
import type { SummedConnection, SummedEvent } from './summed-connections.ts';

type OldCase = Pick<SummedConnection, 'inspection'> & {
  id: string;
  session: SummedConnection['session'] | null;
};

/** What every run of format 1 had, and did not store. */
const UNSTATED = {
  kind: 'procedure',
  notices: [],
  pin: PIN,
  session_options: [
    'tools=[]',
    'settingSources=[]',
    'strictMcpConfig=true',
    'thinking={"type":"disabled"}',
    'promptSuggestions=false',
    'CLAUDE_CODE_MAX_OUTPUT_TOKENS=128',
    'CLAUDE_CODE_MAX_RETRIES=0',
    'CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK=1',
    'CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK=1',
    'CLAUDE_CODE_DISABLE_AUTO_MEMORY=1',
    'ENABLE_CLAUDEAI_MCP_SERVERS=false',
  ],
};

function migrated(connection: number, time: string, summary: SummedConnection): SummedEvent {
  return { type: 'migrated', connection, at: Date.parse(time), summary };
}

function migrateRuns(sqlite: DatabaseSync): void {
  const readLog = sqlite.prepare('SELECT log FROM case_logs WHERE run = ? AND position = ?');
  const update = sqlite.prepare(
    `UPDATE runs SET record = ?, summary = json_set(summary, '$.kind', 'procedure') WHERE id = ?`,
  );
  const append = sqlite.prepare('INSERT INTO traces (run, events) VALUES (?, ?)');
  // An entry that was already unreadable stays as it is, and does not hold up the others.
  for (const row of sqlite
    .prepare('SELECT id, record FROM runs WHERE json_valid(record) AND json_valid(summary)')
    .all()) {
    const id = String(row.id);
    const old = JSON.parse(String(row.record)) as { started_at: string; cases: OldCase[] };
    const trace = old.cases.flatMap(({ session, inspection }, position) => {
      const log = JSON.parse(String(readLog.get(id, position)?.log ?? null)) as ProtocolLog | null;
      return session ? migrated(position, old.started_at, { session, inspection, log }) : [];
    });
    const cases = old.cases.map((one) => one.id);
    update.run(JSON.stringify({ ...UNSTATED, ...old, cases }), id);
    append.run(id, JSON.stringify(trace));
  }
  sqlite.exec('DROP TABLE case_logs; ALTER TABLE runs DROP COLUMN search');
}

function migrateAgents(sqlite: DatabaseSync): void {
  const update = sqlite.prepare('UPDATE agents SET agent = ? WHERE key = ?');
  for (const { key, agent } of agentsIn<{ at: string; session: SummedConnection['session'] }>(
    sqlite,
  )) {
    const { probe, ...rest } = agent;
    const trace = probe && [
      migrated(0, probe.at, { session: probe.session, inspection: null, log: null }),
    ];
    update.run(
      JSON.stringify({ ...rest, probe: probe && { ...probe, session: undefined, trace } }),
      key,
    );
  }
}

export function migrateFromFormat1(sqlite: DatabaseSync): void {
  sqlite.exec(`CREATE TABLE traces (
    position INTEGER PRIMARY KEY,
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    events TEXT NOT NULL
  )`);
  migrateRuns(sqlite);
  migrateAgents(sqlite);
}
