import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { SessionFile, toLines } from '#fixtures/logs.ts';
import { MODEL, usage } from '#fixtures/messages.ts';
import { ROOT, filesUnder } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { digest } from '../../../base/digest.ts';
import { openSqlite } from '../../sqlite.ts';

function openOldStore(operator) {
  const path = join(operator.dataDir, 'store.sqlite');
  cpSync(join(ROOT, 'fixtures/formats/3/store.sqlite'), path);
  return openSqlite(path);
}

function keepAudited(sqlite, path, folder, requests) {
  const file = { project: 'p', project_name: 'pantry', damaged_lines: 0, requests };
  sqlite
    .prepare("INSERT INTO session_files VALUES (?, ?, '1 1', ?, ?, ?)")
    .run(
      digest(path),
      `${digest(path)},${digest(folder)}`,
      requests[0].at,
      requests.at(-1).at,
      JSON.stringify(file),
    );
}

const request = (id, at, counters, transcript, more) => ({
  type: 'request',
  at,
  client: 'sdk',
  purpose: 'prompt',
  session: 'first',
  message: { id, model: MODEL, usage: counters },
  transcript: { follows: null, setup: {}, after: [], ...transcript },
  ...more,
});
const json = async (operator, ...args) =>
  JSON.parse((await operator.cli([...args, '--json'])).stdout);
const storedTexts = (operator) =>
  filesUnder(operator.dataDir)
    .map((path) => readFileSync(path, 'latin1'))
    .join();

test('what an audit read from files that are gone is whole, until it is erased', async ({
  operator,
}) => {
  const sqlite = openOldStore(operator);
  const folder = join(operator.config, 'projects');
  const first = [
    request('a', 1000, usage(2, 5000, 0, 7)),
    request(
      'b',
      2000,
      usage(2, 4100, 1000, 7),
      { follows: 'a', after: ['tool_loaded'] },
      { replies: ['said'] },
    ),
  ];
  const history = [{ role: 'assistant', fingerprint: 'said', characters: 40 }];
  keepAudited(sqlite, 'first', folder, first);
  keepAudited(sqlite, 'copy', folder, [{ ...first[1], transcript: { follows: null } }]);
  keepAudited(sqlite, 'rebuilt', folder, [
    request('c', 3000, usage(2, 5200, null, 7), { history }, { session: 'rebuilt' }),
  ]);
  keepAudited(sqlite, 'again', folder, [
    request('d', 4000, usage(2, 5200, 0, 7), { history }, { session: 'again' }),
  ]);
  sqlite.exec("UPDATE runs SET summary = json_set(summary, '$.mode', 'rehearsal')");
  sqlite.close();

  const { totals, findings, sessions } = await json(operator, 'audit', '--since=all');
  expect(totals).toEqual({
    cost_usd: 0.123115,
    unpriced_requests: 0,
    requests: 4,
    incomplete: 1,
    ...usage(8, 19_500, 1000, 28),
    lost_tokens: 9100,
    expired_tokens: 0,
  });
  expect(findings.map(({ cause, tokens }) => [cause, tokens])).toEqual([
    ['unknown', 5100],
    ['tools_changed', 4000],
  ]);
  expect(sessions.map(({ requests }) => requests)).toEqual([1, 2, 1]);

  expect(storedTexts(operator)).toContain('pantry');
  await json(operator, 'audit', '--erase');
  expect(storedTexts(operator)).not.toContain('pantry');
});

test('a file that is still there is read again, and its live runs count as use', async ({
  operator,
}) => {
  const sqlite = openOldStore(operator);
  const { lines } = new SessionFile().grow(2);
  const path = operator.write('.claude/projects/p/first.jsonl', toLines(lines));
  keepAudited(sqlite, path, join(operator.config, 'projects'), [
    request(digest(lines[2].message.id), 1000, usage(2, 100, 0, 1)),
  ]);
  sqlite.close();
  const { clients } = await json(operator, 'audit', '--since=all');
  expect(clients.map(({ name, requests }) => [name, requests])).toEqual([
    ['ACP Qualify’s live runs', 3],
    ['Unknown client', 2],
  ]);
});

test('identifiers that an earlier release stored go from the store and from its copy', async ({
  operator,
}) => {
  const sqlite = openOldStore(operator);
  const arn = 'arn:aws:bedrock:us-east-1:123456789012:inference-profile/claude';
  const message = 'Left out, as no conversation in a known form: "divorce".pdf; notes.md.';
  const text = 'On branch main\nGit user: Q "Quill" Feather\nStatus: clean';
  sqlite.exec('PRAGMA secure_delete = ON');
  sqlite.prepare('UPDATE traces SET events = replace(events, ?, ?)').run(`"${MODEL}"`, `"${arn}"`);
  sqlite
    .prepare("UPDATE traces SET events = json_insert(events, '$[#]', json(?))")
    .run(JSON.stringify({ type: 'block_text', block: 0, text }));
  sqlite
    .prepare("UPDATE runs SET record = json_set(record, '$.notices', json(?))")
    .run(JSON.stringify([{ code: 'file_skipped', message }]));
  sqlite.close();

  const { stdout } = await operator.cli(['export', 'last', '--format', 'json']);
  expect(stdout).toMatch(/us-east-1:\[id\]:[^]*in a known form\."/);
  expect(storedTexts(operator)).toContain(String.raw`Git user: [name]\nStatus: clean`);
  expect(storedTexts(operator) + stdout).not.toMatch(/123456789012|divorce|Feather/);
});

test('a run keeps its verdict where today’s rules would give another', async ({ operator }) => {
  const sqlite = openOldStore(operator);
  sqlite.exec(
    `UPDATE traces SET events = replace(events, '${MODEL}', 'glm-5') WHERE run = '26ec7da4'`,
  );
  sqlite.close();
  const { verdict, warnings } = await json(operator, 'export', '26ec7da4');
  expect([verdict, warnings.at(-1).code]).toEqual(['passed', 'earlier_rule']);
});
