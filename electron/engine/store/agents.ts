import { CLAUDE_DESCRIPTOR } from '#shared/agents/descriptor.ts';
import { storedAgentSchema, type Agent } from '#shared/agents/probe.ts';
import { agentKey } from './agent-key.ts';
import type { Database } from './database.ts';
import type { Runs } from './runs.ts';

export const BUILT_IN: Agent = { descriptor: CLAUDE_DESCRIPTOR, built_in: true, probe: null };

export class Agents {
  readonly #database: Database;
  readonly #runs: Runs;

  constructor(database: Database, runs: Runs) {
    this.#database = database;
    this.#runs = runs;
  }

  /** The built-in one first, probed or not. */
  list(): Agent[] {
    const stored = this.#database
      .documents(storedAgentSchema, 'SELECT agent FROM agents ORDER BY rowid')
      .map(({ run, ...agent }) => ({ ...agent, probe: this.#probeOf(run) }));
    const builtIn = stored.filter(({ built_in, probe }) => built_in && probe);
    return [
      ...(builtIn.length > 0 ? builtIn : [BUILT_IN]),
      ...stored.filter(({ built_in }) => !built_in),
    ];
  }

  find(key: string): Agent | undefined {
    return this.list().find((agent) => agentKey(agent) === key);
  }

  save(agent: Agent): void {
    const { probe, ...stored } = agent;
    this.#database.write(
      'INSERT INTO agents VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET agent = excluded.agent',
      agentKey(agent),
      JSON.stringify({ ...stored, run: probe?.record.id ?? null }),
    );
  }

  /** Its probe's run goes with it. */
  delete(key: string): void {
    const run = this.find(key)?.probe?.record.id;
    if (run) this.#runs.delete(run);
    this.#database.erase('DELETE FROM agents WHERE key = ?', key);
  }

  /** Null also if the run has been deleted. */
  #probeOf(run: string | null): Agent['probe'] {
    const record = run === null ? undefined : this.#runs.find(run);
    return record?.kind === 'probe' ? { record, trace: this.#runs.trace(record.id) } : null;
  }
}
