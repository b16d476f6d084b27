// The files that the user picked in the main process's dialogs, as far as the page knows them.
import { z } from 'zod';
import type { Procedure } from '../procedure/options.ts';
import type { Mode } from '../run/modes.ts';
import type { ThreadOutline } from '../thread/thread.ts';

export const fileKindSchema = z.enum(['adapter', 'thread', 'recording', 'replies', 'folder']);
export type FileKind = z.infer<typeof fileKindSchema>;

export interface Choices {
  /** `isBorrowed` marks the adapter of an earlier run, which holds only for the run that repeats it. */
  adapter?: { name: string; isBorrowed: boolean };
  /** `liveObstacle` says why it could be rehearsed, but never run live. */
  thread?: ThreadOutline & { name: string; liveObstacle: string | null };
  recording?: { name: string; procedure: Procedure };
  replies?: { name: string; hasTools: boolean };
  folder?: { name: string };
  /** Such a file stays the choice, so that no run quietly uses another in its place. */
  unreadable?: Partial<Record<FileKind, { name: string; problem: string }>>;
}

interface Use {
  kind: 'procedure' | 'watch';
  mode: Mode;
}

function filesReadBy({ kind, mode }: Use): FileKind[] {
  if (kind === 'watch') return mode === 'live' ? [] : ['replies'];
  return mode === 'replay' ? ['thread', 'recording'] : ['thread'];
}

/** Why such a run cannot start with these files. */
export function fileObstacle({ unreadable = {}, thread }: Choices, use: Use): string | null {
  const bad = filesReadBy(use)
    .map((kind) => unreadable[kind])
    .find((file) => file !== undefined);
  if (bad) return `${bad.name} cannot be used. Correct it, choose another file, or remove it.`;
  if (use.kind === 'procedure' && use.mode === 'live') return thread?.liveObstacle ?? null;
  return null;
}
