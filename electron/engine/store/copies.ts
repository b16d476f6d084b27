// A migration leaves a copy of the store as it was. What is erased has to go from there too.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { isDeepStrictEqual } from 'node:util';
import type { Agent } from '#shared/agents/probe.ts';
import { withoutSecrets } from '#shared/agents/secrets.ts';
import { scrubPatterns } from '#shared/base/scrub.ts';
import { agentKey } from './agent-key.ts';
import { makePrivate, openSqlite } from './sqlite.ts';

const COPY = /^store\.format-\d+\.sqlite$/;

export function copyName(format: number): string {
  return `store.format-${format}.sqlite`;
}

export function inEachCopy(folder: string, change: (copy: DatabaseSync) => void): void {
  for (const name of readdirSync(folder).filter((one) => COPY.test(one))) {
    makePrivate(join(folder, name));
    const copy = openSqlite(join(folder, name));
    try {
      copy.exec('PRAGMA secure_delete = ON');
      change(copy);
    } finally {
      copy.close();
    }
  }
}

/** Format 1 stored command lines with their secrets. */
export function scrubAgents(sqlite: DatabaseSync): void {
  for (const { key, agent } of sqlite
    .prepare('SELECT key, agent FROM agents WHERE json_valid(agent)')
    .all()) {
    const stored = JSON.parse(String(agent)) as Agent;
    const scrubbed = { ...stored, descriptor: withoutSecrets(stored.descriptor, scrubPatterns) };
    if (isDeepStrictEqual(stored, scrubbed)) continue;
    // An agent is found by its command line, which has just changed.
    sqlite
      .prepare('UPDATE OR REPLACE agents SET key = ?, agent = ? WHERE key = ?')
      .run(agentKey(scrubbed), JSON.stringify(scrubbed), String(key));
  }
}
