// Format 1 kept each case's sums in its run's record, and its log beside it.
import type { DatabaseSync } from 'node:sqlite';
import type { Agent } from '#shared/agents/probe.ts';
import { FIRST_RELEASE } from '#shared/thread/session-options.ts';
import type { ProtocolLog } from '#shared/trace/protocol-log.ts';
import type { SummedConnection, SummedEvent } from './summed-connections.ts';

type OldCase = Pick<SummedConnection, 'inspection'> & {
  id: string;
  session: SummedConnection['session'] | null;
};

type OldAgent = Omit<Agent, 'probe'> & {
  probe: { at: string; session: SummedConnection['session'] } | null;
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
    update.run(
      JSON.stringify({ kind: 'procedure', notices: [], ...FIRST_RELEASE, ...old, cases }),
      id,
    );
    append.run(id, JSON.stringify(trace));
  }
  sqlite.exec('DROP TABLE case_logs; ALTER TABLE runs DROP COLUMN search');
}

function migrateAgents(sqlite: DatabaseSync): void {
  const rows = sqlite
    .prepare('SELECT key, agent FROM agents WHERE json_valid(agent) ORDER BY rowid')
    .all();
  const update = sqlite.prepare('UPDATE agents SET agent = ? WHERE key = ?');
  for (const { key, agent } of rows) {
    const { probe, ...rest } = JSON.parse(String(agent)) as OldAgent;
    const trace = probe && [
      migrated(0, probe.at, { session: probe.session, inspection: null, log: null }),
    ];
    update.run(
      JSON.stringify({ ...rest, probe: probe && { ...probe, session: undefined, trace } }),
      String(key),
    );
  }
}

export function migrateFromFormat1(sqlite: DatabaseSync): void {
  migrateRuns(sqlite);
  migrateAgents(sqlite);
}
