// Format 3 kept a session file as its requests, already linked. Now it is kept as its lines. The
// file may be gone, so each request becomes the lines that lead to the same links.
import type { DatabaseSync } from 'node:sqlite';
import { deflateSync } from 'node:zlib';
import type { Fields, Message } from '../frozen.ts';

interface OldRequest {
  at: number | null;
  client: string;
  purpose: string;
  session: string;
  message: Message;
  replies?: string[];
  transcript: {
    follows: string | null;
    history?: { fingerprint: string; characters: number }[];
    setup?: Fields;
    after?: string[];
  };
}

interface OldFile {
  project: string;
  project_name: string;
  damaged_lines: number;
  requests: OldRequest[];
}

function linesOf(
  { at, purpose, message: { id }, transcript }: OldRequest,
  ids: Set<unknown>,
): Fields[] {
  const { history: [rebuilt] = [], after = [] } = transcript;
  // Format 3 left a request unjudged if it followed no message of its file.
  const follows = ids.has(transcript.follows) ? transcript.follows : null;
  const lines: Fields[] = [];
  let parent = follows && `answer:${follows}`;
  // These signs belong to the message before.
  for (const sign of after.filter((one) => follows && one !== 'interrupted'))
    lines.push({ id: `${sign}:${id}`, parent, at, kind: 'answer', answer: follows, sign });
  if (rebuilt) {
    const said = { fingerprint: rebuilt.fingerprint, characters: rebuilt.characters };
    parent = `rebuilt:${id}`;
    lines.push({ id: parent, parent: null, at, kind: 'made_up', said });
  }
  const kind = purpose === 'tool_result' ? purpose : 'prompt';
  const sign = after.find((one) => one === 'interrupted');
  lines.push(
    { id: `question:${id}`, parent, at, kind, sign },
    { id: `answer:${id}`, parent: `question:${id}`, at, kind: 'answer', answer: id },
  );
  return lines;
}

function factsOf({ project, project_name, requests }: OldFile, born_at: number): Fields {
  const answers = requests.map(
    ({ message, replies = [], session, client, purpose, transcript }) => ({
      message,
      replies,
      session,
      client,
      agent: purpose === 'subagent' ? '' : null,
      setup: transcript.setup ?? {},
    }),
  );
  const ids = new Set(requests.map(({ message }) => message.id));
  const lines = requests.flatMap((request) => linesOf(request, ids));
  return { project, project_name, born_at, lines, answers };
}

/** The rows of their requests are made by the first query, with the rules of its day. */
export function migrateSessionFiles(sqlite: DatabaseSync): void {
  sqlite.exec(`
    ALTER TABLE session_files RENAME TO old_files;
    CREATE TABLE session_files (
      id INTEGER PRIMARY KEY,
      key TEXT NOT NULL UNIQUE,
      places TEXT NOT NULL,
      state TEXT NOT NULL,
      project TEXT NOT NULL,
      project_name TEXT NOT NULL,
      damaged_lines INTEGER NOT NULL,
      rules TEXT,
      is_linked INTEGER NOT NULL DEFAULT 0,
      needs TEXT,
      offers TEXT
    );
    CREATE TABLE session_facts (
      file INTEGER PRIMARY KEY REFERENCES session_files (id) ON DELETE CASCADE,
      facts BLOB NOT NULL
    )`);
  const insertFile = sqlite.prepare(`INSERT INTO session_files
    (key, places, state, project, project_name, damaged_lines) VALUES (?, ?, '', ?, ?, ?)`);
  const insertFacts = sqlite.prepare('INSERT INTO session_facts VALUES (?, ?)');
  // Format 3 gave a message to the first file in this order, and so it stays.
  const readable = sqlite.prepare(
    'SELECT * FROM old_files WHERE json_valid(file) ORDER BY first_at, last_at, key',
  );
  for (const row of readable.iterate()) {
    const file = JSON.parse(String(row.file)) as OldFile;
    const { lastInsertRowid } = insertFile.run(
      String(row.key),
      String(row.places),
      file.project,
      file.project_name,
      file.damaged_lines,
    );
    const facts = JSON.stringify(factsOf(file, Number(row.first_at)));
    insertFacts.run(lastInsertRowid, deflateSync(facts));
  }
  sqlite.exec('DROP TABLE old_files');
}
