// Claude Code's session files. Writing one and loading it is what reconstruction is.
import { randomUUID } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Stop } from '#shared/messages/fault.ts';
import { tryJson } from '#shared/base/input.ts';
import { SESSION_TITLE } from '#shared/thread/session-options.ts';
import { contentBlocks, holds } from '#shared/thread/thread.ts';
import {
  answersIn,
  entriesOf,
  latestBranch,
  transcriptLineSchema,
  type Entry,
} from '#shared/thread/transcript.ts';

/** Past this length the runtime cuts and hashes a folder's name. */
const LONGEST_FOLDER_NAME = 200;

/** The file lags the prompt's response by up to a second. */
const FLUSH = { pollMs: 50, attempts: 200 };

function bodyOf(entry: Entry, model: string): object {
  if ('attachment' in entry) return { type: 'attachment', attachment: entry.attachment };
  const message = { role: entry.role, content: contentBlocks(entry.content) };
  if (entry.role === 'user') return { type: 'user', message, isMeta: entry.isMeta };
  const response = {
    id: `msg_${randomUUID()}`,
    type: 'message',
    model,
    stop_reason: holds(entry, 'tool_use') ? 'tool_use' : 'end_turn',
    usage: { input_tokens: 0, output_tokens: 0 },
  };
  return { type: 'assistant', message: { ...message, ...response } };
}

export function projectFolderName(cwd: string): string {
  return cwd.normalize().replace(/[^a-zA-Z0-9]/g, '-');
}

export class Transcripts {
  readonly #folder: string;
  readonly #cwd: string;

  constructor(projectsFolder: string, cwd: string) {
    const name = projectFolderName(cwd);
    if (name.length > LONGEST_FOLDER_NAME) {
      throw new Stop(
        'store_unwritable',
        'The temporary folder’s path is too long; set TMPDIR to a shorter one',
      );
    }
    this.#folder = join(projectsFolder, name);
    this.#cwd = cwd;
  }

  async write(sessionId: string, entries: Entry[], model: string): Promise<void> {
    const uuids = entries.map(() => randomUUID());
    const shared = { sessionId, cwd: this.#cwd, isSidechain: false };
    const start = Date.now() - entries.length;
    const lines = [
      ...entries.map((entry, index) => ({
        ...shared,
        // Early runtimes take the line with the latest time for the end of the conversation.
        timestamp: new Date(start + index),
        uuid: uuids[index],
        parentUuid: uuids[index - 1] ?? null,
        ...bodyOf(entry, model),
      })),
      { type: 'custom-title', customTitle: SESSION_TITLE, sessionId },
    ];
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    try {
      await mkdir(this.#folder, { recursive: true });
      await writeFile(this.#path(sessionId), text, { mode: 0o600 });
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw new Stop(
        'store_unwritable',
        `Writing to Claude Code’s projects folder failed with ${code}`,
      );
    }
  }

  /** Reads a session that the runtime is writing, once it holds that many answers. */
  async read(sessionId: string, answers: number): Promise<Entry[]> {
    for (let attempt = 0; attempt < FLUSH.attempts; attempt += 1) {
      const text = await readFile(this.#path(sessionId), 'utf8').catch(() => '');
      const lines = text.split('\n').flatMap((line) => tryJson(transcriptLineSchema, line) ?? []);
      const entries = entriesOf(latestBranch(lines));
      if (answersIn(entries) >= answers) return entries;
      await sleep(FLUSH.pollMs, null, { ref: false });
    }
    throw new Stop('session_not_found', 'Claude Code did not save the session’s transcript');
  }

  #path(sessionId: string): string {
    return join(this.#folder, `${encodeURIComponent(sessionId)}.jsonl`);
  }
}
