// Format 2 kept a run's stop and exit code in its record, and had an event for each source of requests.
import type { DatabaseSync } from 'node:sqlite';
import { agentsIn, labelOf, type Event, type Fault, type Fields, type Message } from './frozen.ts';
import { SummedConnections, type SummedEvent } from './summed-connections.ts';

type OldEvent = Event &
  (
    | SummedEvent
    | { type: 'block'; block: { role: string; text?: string } }
    | { type: 'served'; message: Message; quotes: string | null; reply: string | null }
    | { type: 'logged'; message: Message; continues: string | null }
  );

interface OldRecord extends Fields {
  started_at: string;
  ended_at: string | null;
  stop: Fault | null;
  exit_code?: number | null;
}

function migratedTrace(events: OldEvent[]): Event[] {
  const summed = new SummedConnections();
  const replies = new Map<string | null, string | null>();
  const logged = new Map<string, { message: Message }>();
  return events.flatMap((event): Event | Event[] => {
    switch (event.type) {
      case 'migrated':
        return summed.eventsOf(event);
      case 'block':
        return {
          ...event,
          block: { ...event.block, label: labelOf(event.block.role, event.block.text ?? '') },
        };
      case 'served': {
        const { quotes, reply, ...request } = event;
        replies.set(event.message.id, reply);
        return {
          ...request,
          type: 'request',
          quotes: replies.get(quotes) ?? undefined,
          replies: reply ? [reply] : [],
        };
      }
      case 'logged': {
        const { continues, ...rest } = event;
        const request = { ...rest, type: 'request' as const, transcript: { follows: continues } };
        // Each line of a message that gave other counters was an event of its own.
        const earlier = logged.get(event.message.id);
        if (!earlier) logged.set(event.message.id, request);
        else if (
          Number(event.message.usage?.output_tokens) >= Number(earlier.message.usage?.output_tokens)
        )
          earlier.message = event.message;
        return earlier ? [] : request;
      }
      default:
        return event;
    }
  });
}

function migrateRun(sqlite: DatabaseSync, id: string, old: OldRecord, verdict: string): void {
  const { stop, exit_code, ...kept } = old;
  const rows = sqlite.prepare('SELECT events FROM traces WHERE run = ? ORDER BY position').all(id);
  const trace = migratedTrace(
    rows.flatMap(({ events }) => JSON.parse(String(events)) as OldEvent[]),
  );
  const at = Date.parse(old.ended_at ?? old.started_at);
  if (typeof exit_code === 'number') trace.push({ type: 'client_exited', code: exit_code, at });
  if (stop) trace.push({ type: 'stopped', fault: stop, at });
  const record = { ...kept, earlier_verdict: verdict === 'running' ? undefined : verdict };
  sqlite.prepare('DELETE FROM traces WHERE run = ?').run(id);
  sqlite.prepare('INSERT INTO traces (run, events) VALUES (?, ?)').run(id, JSON.stringify(trace));
  sqlite.prepare('UPDATE runs SET record = ? WHERE id = ?').run(JSON.stringify(record), id);
}

function migrateAgents(sqlite: DatabaseSync): void {
  const update = sqlite.prepare('UPDATE agents SET key = ?, agent = ? WHERE key = ?');
  for (const { key, agent } of agentsIn<{ rehearsal: boolean; trace: OldEvent[] }>(sqlite)) {
    const { built_in, probe } = agent;
    const migrated = { ...agent, probe: probe && { ...probe, trace: migratedTrace(probe.trace) } };
    const builtInKey = probe?.rehearsal ? 'built-in, rehearsed' : 'built-in';
    update.run(built_in ? builtInKey : key, JSON.stringify(migrated), key);
  }
}

export function migrateFromFormat2(sqlite: DatabaseSync): void {
  // An entry that was already unreadable stays as it is, and does not hold up the others.
  const readable = `SELECT id, record, summary ->> 'verdict' AS verdict FROM runs
    WHERE json_valid(record) AND json_valid(summary) AND NOT EXISTS (
      SELECT 1 FROM traces WHERE run = id AND iif(json_valid(events), json_type(events), '') != 'array'
    )`;
  for (const { id, record, verdict } of sqlite.prepare(readable).all())
    migrateRun(sqlite, String(id), JSON.parse(String(record)) as OldRecord, String(verdict));
  migrateAgents(sqlite);
  sqlite.exec(`
    CREATE TABLE searches (id TEXT PRIMARY KEY, search TEXT NOT NULL);
    CREATE TABLE session_files (key, places, state, first_at, last_at, file)`);
}
