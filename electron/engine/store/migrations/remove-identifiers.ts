// Earlier releases stored some identifiers that they did not recognise. They go from the store
// before it is migrated, and from every copy of it. Today's patterns are used on purpose.
import type { DatabaseSync } from 'node:sqlite';
import { isDeepStrictEqual } from 'node:util';
import { withoutSecrets } from '#shared/agents/secrets.ts';
import { CLOUD_ACCOUNT, scrubPatterns } from '#shared/base/scrub.ts';
import { digest } from '../../base/digest.ts';
import { hasTable } from '../copies.ts';
import { agentsIn } from './frozen.ts';

/** Each is matched inside JSON, and only in a text that holds its clue. */
const IDENTIFIERS = [
  { clue: 'arn', pattern: CLOUD_ACCOUNT, marker: '[id]' },
  { clue: '/locations/', pattern: CLOUD_ACCOUNT, marker: '[id]' },
  { clue: 'Git user: ', pattern: /(?<=Git user: )(?:[^"\\]|\\[^n]){1,200}/g, marker: '[name]' },
  {
    clue: 'no conversation in a known form',
    pattern: /(?<="Left out, as no conversation in a known form): (?:[^"\\]|\\.)*/g,
    marker: '.',
  },
];

const LAST_FORMAT_WITH_THEM = 3;

const COLUMNS = [
  ['runs', 'summary'],
  ['runs', 'record'],
  ['case_logs', 'log'],
  ['traces', 'events'],
  ['requests', 'model'],
  ['readings', 'reading'],
  ['searches', 'search'],
  ['session_files', 'file'],
  ['agents', 'agent'],
] as const;

function scrubColumn(sqlite: DatabaseSync, table: string, column: string): void {
  const read = sqlite.prepare(`SELECT ${column} AS text FROM ${table} WHERE rowid = ?`);
  const write = sqlite.prepare(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`);
  const find = sqlite.prepare(`SELECT rowid AS row FROM ${table} WHERE instr(${column}, ?)`);
  for (const { clue, pattern, marker } of IDENTIFIERS) {
    for (const { row = null } of find.all(clue)) {
      const text = String(read.get(row)?.text);
      const scrubbed = text.replace(pattern, marker);
      if (scrubbed !== text) write.run(scrubbed, row);
    }
  }
}

/** Format 1 stored command lines with their secrets. */
function scrubCommands(sqlite: DatabaseSync): void {
  const write = sqlite.prepare('UPDATE OR REPLACE agents SET key = ?, agent = ? WHERE key = ?');
  for (const { key, agent } of agentsIn(sqlite)) {
    const descriptor = withoutSecrets(agent.descriptor, scrubPatterns);
    if (agent.built_in || isDeepStrictEqual(descriptor, agent.descriptor)) continue;
    // An agent is found by its command line, which has just changed.
    const identity = [
      descriptor.command,
      descriptor.args,
      ...(agent.variables ? [agent.variables] : []),
    ];
    write.run(digest(identity), JSON.stringify({ ...agent, descriptor }), key);
  }
}

export function removeIdentifiers(sqlite: DatabaseSync): void {
  if (Number(sqlite.prepare('PRAGMA user_version').get()?.user_version) > LAST_FORMAT_WITH_THEM)
    return;
  scrubCommands(sqlite);
  for (const [table, column] of COLUMNS)
    if (hasTable(sqlite, table)) scrubColumn(sqlite, table, column);
}
