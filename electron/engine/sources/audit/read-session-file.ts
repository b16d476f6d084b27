// Turns one session file into its requests' counters. No text is kept.
import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { KeptFile, KeptRequest } from '#shared/audit/session-file.ts';
import { unique } from '#shared/base/collections.ts';
import { Scrubber } from '#shared/base/scrub.ts';
import type { Context } from '../../context/context.ts';
import { digest } from '../../base/digest.ts';
import { configFolder } from '../../runtime/environment.ts';
import { Redactor } from '../../trace/redactor.ts';
import { entriesIn } from '../import/entries.ts';
import { filesOf } from '../import/paths.ts';
import { SESSION_FILE, lineNodeOf } from '../import/session-file.ts';
import { TranscriptTree, type TranscriptRequest } from '../import/transcript-tree.ts';

/** Leaves ids and answers as they are, since few of a file's are kept. Those become digests. */
export class AuditRedactor extends Redactor {
  constructor(scrubber: Scrubber) {
    super(scrubber, 'third_party');
  }

  override alias(_: unknown, id: string): string {
    return id;
  }

  override fingerprint(value: unknown): string {
    return String(value);
  }
}

/** Unlike aliases, digests are the same in another file and on another day. */
function keptRequests(requests: TranscriptRequest[]): KeptRequest[] {
  const digests = new Map(
    unique(requests.flatMap(({ message, session }) => [message.id, session])).map((id) => [
      id,
      digest(id),
    ]),
  );
  return requests.map(
    (
      { at, client, session, purpose, message, replies, follows, history, setup, after },
      index,
    ) => ({
      type: 'request',
      at,
      client,
      purpose,
      session: digests.get(session) ?? '',
      message: { ...message, id: digests.get(message.id) ?? '' },
      replies: index === requests.length - 1 ? replies.map((text) => digest(text)) : undefined,
      transcript: {
        follows: digests.get(follows ?? '') ?? null,
        history: history?.map((said) => ({ ...said, fingerprint: digest(said.fingerprint) })),
        setup,
        after,
      },
    }),
  );
}

export function projectsFolder(context: Context): string {
  return join(configFolder(context), 'projects');
}

export interface FoundFile {
  path: string;
  state: string;
}

/** A file that was last written before `since` holds nothing later. */
export async function sessionFilesIn(
  paths: string[],
  since: number,
): Promise<{ files: FoundFile[]; others: number }> {
  const all = await filesOf(paths);
  const own = all.filter(({ path, isInFolder }) => !isInFolder || path.endsWith('.jsonl'));
  const files: FoundFile[] = [];
  for (const { path } of own) {
    // Claude Code may have just deleted it.
    const stats = await stat(path).catch(() => null);
    if (stats && stats.mtimeMs >= since)
      files.push({ path, state: `${stats.size} ${stats.mtimeMs}` });
  }
  return { files, others: all.length - own.length };
}

export async function readSessionFile(path: string, redactor: AuditRedactor): Promise<KeptFile> {
  const tree = new TranscriptTree();
  let cwd: string | undefined;
  let damaged = 0;
  for await (const { number, value, isCut } of entriesIn(path)) {
    if (isCut && number > 1) break;
    if (!value || !SESSION_FILE.matches(value)) {
      damaged += 1;
      continue;
    }
    if (typeof value.cwd === 'string') cwd ??= value.cwd;
    const node = lineNodeOf(value, redactor);
    if (node) tree.add(node);
  }

  return {
    project: digest(cwd ?? ''),
    project_name: basename(redactor.scrubber.scrub(cwd ?? 'unknown').replaceAll('\\', '/')),
    damaged_lines: damaged,
    requests: keptRequests(tree.requests()),
  };
}
