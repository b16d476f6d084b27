import { CLAUDE_DESCRIPTOR } from '#shared/agents/descriptor.ts';
import { agentSchema, type Agent } from '#shared/agents/probe.ts';
import { agentKey } from './agent-key.ts';
import type { Database } from './database.ts';

export const BUILT_IN: Agent = { descriptor: CLAUDE_DESCRIPTOR, built_in: true, probe: null };

export class Agents {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The built-in one first, probed or not. */
  list(): Agent[] {
    const stored = this.#database.documents(agentSchema, 'SELECT agent FROM agents ORDER BY rowid');
    const builtIn = stored.filter(({ built_in }) => built_in);
    return [
      ...(builtIn.length > 0 ? builtIn : [BUILT_IN]),
      ...stored.filter(({ built_in }) => !built_in),
    ];
  }

  find(key: string): Agent | undefined {
    return this.list().find((agent) => agentKey(agent) === key);
  }

  save(agent: Agent): void {
    this.#database.write(
      'INSERT INTO agents VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET agent = excluded.agent',
      agentKey(agent),
      JSON.stringify(agent),
    );
  }

  delete(key: string): void {
    this.#database.erase('DELETE FROM agents WHERE key = ?', key);
  }
}
