// What formats 1 to 3 had in common, as far as a migration reads or writes it. Nothing here may
// change: a migration has to give the same result in every later release.
import type { DatabaseSync } from 'node:sqlite';

/** Whatever a migration only passes on. */
export type Fields = Record<string, unknown>;

export interface Fault {
  code: string;
  detail?: string;
}

export interface Event extends Fields {
  type: string;
  at: number | null;
}

export interface Message extends Fields {
  id: string;
  usage?: { output_tokens?: number | string | null } | null;
}

export interface ProtocolLog {
  entries: { ms: number; direction: 'sent' | 'received'; title: string; body: string }[];
  dropped: number;
  stderr: string;
  block_texts: string[];
}

export interface Agent<Probe> extends Fields {
  descriptor: { name: string; command: string; args: string[] };
  variables?: string;
  built_in: boolean;
  probe: Probe | null;
}

export const PIN = { adapter: '0.76.0', claude_code: '2.1.257' };

/** An entry that was already unreadable stays as it is, and does not hold up the others. */
export function agentsIn<Probe>(sqlite: DatabaseSync): { key: string; agent: Agent<Probe> }[] {
  return sqlite
    .prepare('SELECT key, agent FROM agents WHERE json_valid(agent) ORDER BY rowid')
    .all()
    .map(({ key, agent }) => ({
      key: String(key),
      agent: JSON.parse(String(agent)) as Agent<Probe>,
    }));
}

const COMPACTED =
  /^This session is being continued from a previous conversation|\[Old tool result content cleared\]/;

/** The label that format 3 gave to a block of a prompt. */
export function labelOf(role: string, text: string): string | undefined {
  if (role === 'user' && COMPACTED.test(text.slice(0, 200))) return 'compacted';
  return role === 'system' || text.startsWith('<system-reminder>') ? 'context' : undefined;
}
