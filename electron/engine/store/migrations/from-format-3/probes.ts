// Format 3 kept an agent's probe, with its trace, inside the agent. Now a probe is a run.
import type { DatabaseSync } from 'node:sqlite';
import { digest } from '../../../base/digest.ts';
import { PIN, agentsIn, type Agent, type Event, type Fault, type Fields } from '../frozen.ts';

interface Probe {
  at: string;
  rehearsal: boolean;
  trace: Event[];
  stop: Fault | null;
  adapter?: Fields;
  credits?: string | null;
}

/** It was never in the history, and stays out of it, so that "last" and the list are as they were. */
function insertRun(sqlite: DatabaseSync, id: string, agent: Agent<Probe>, probe: Probe): void {
  const mode = probe.rehearsal ? 'rehearsal' : 'live';
  const at = probe.trace.at(-1)?.at ?? Date.parse(probe.at);
  const record = {
    id,
    kind: 'probe',
    agent: { name: agent.descriptor.name, built_in: agent.built_in },
    options: { mode, credits: probe.credits ?? null },
    console_version: '0.1.0',
    started_at: probe.at,
    ended_at: new Date(at).toISOString(),
    runtime: { adapter: null, claude_code: null, node: null, adapter_source: null, plan: null },
    pin: PIN,
    adapter: probe.adapter,
    set_aside: [],
    notices: [],
    credits_switch: 'unknown',
    account_idle: false,
    note: '',
  };
  const trace = probe.stop
    ? [...probe.trace, { type: 'stopped', fault: probe.stop, at }]
    : probe.trace;
  sqlite
    .prepare('INSERT INTO runs (id, summary, record, is_listed) VALUES (?, ?, ?, 0)')
    .run(id, JSON.stringify({ id, kind: 'probe', mode }), JSON.stringify(record));
  sqlite.prepare('INSERT INTO traces (run, events) VALUES (?, ?)').run(id, JSON.stringify(trace));
}

export function migrateProbes(sqlite: DatabaseSync): void {
  const update = sqlite.prepare('UPDATE agents SET agent = ? WHERE key = ?');
  for (const { key, agent } of agentsIn<Probe>(sqlite)) {
    const { probe, ...kept } = agent;
    const run = digest([key, probe?.at]).slice(0, 8);
    if (probe) insertRun(sqlite, run, agent, probe);
    update.run(JSON.stringify({ ...kept, run: probe ? run : null }), key);
  }
}
