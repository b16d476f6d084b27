import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT, filesUnder } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { renderMarkdown } from '#shared/document/markdown.ts';
import { searchDocument } from '#shared/trials/document.ts';
import { statusOf } from '#shared/trials/search.ts';
import { deleteRun } from '../../../history/history.ts';
import { searchResult } from '../../../history/search-result.ts';
import { openSqlite } from '../../sqlite.ts';

/** A bisect, a sweep and three mends, as the release with format 3 stored them. */
const ROWS = readFileSync(join(ROOT, 'fixtures/searches-of-format-3.jsonl'), 'utf8')
  .trim()
  .split('\n');
const IDS = ROWS.map((row) => JSON.parse(row).id);

function writeOldStore(operator, rows) {
  const path = join(operator.dataDir, 'store.sqlite');
  cpSync(join(ROOT, 'fixtures/formats/3/store.sqlite'), path);
  const sqlite = openSqlite(path);
  for (const [id, row] of rows) sqlite.prepare('INSERT INTO searches VALUES (?, ?)').run(id, row);
  sqlite.close();
}

const READABLE = ROWS.map((row, at) => [IDS[at], row]);

test('every kind of search opens whole', ({ operator }) => {
  writeOldStore(operator, READABLE);
  const { context } = operator;
  const results = IDS.map((id) => searchResult(context, context.store.searches.get(id)));
  expect(results.map(({ search, has_spec }) => [statusOf(search), has_spec])).toEqual(
    ['inconclusive', 'passed', 'passed', 'failed', 'inconclusive'].map((status) => [status, false]),
  );
  expect(results.map((result) => renderMarkdown(searchDocument(result, 'export')))).toEqual(
    [
      /Between them, 0\.2\.0 could not be judged[^]*5,348[^]*Block 2 changed here[^]*exit code was 1/,
      /1 of 2 releases passed[^]*0\.9\.0: npm could not get the release/,
      /A fix was found[^]*unchanged, again[^]*export CLAUDE_CODE_TOTAL_TOKENS_REMINDER=off/,
      /No fix was found[^]*845 tokens[^]*A date, a time/,
      /No fix could be tested[^]*did not start an adapter/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test('a row that cannot be read stays as it is, and the journals go', ({ operator }) => {
  const unreadable = [
    ['a', '{"kind":'],
    ['b', '{"kind":"mend"}'],
  ];
  writeOldStore(operator, [...unreadable, ...READABLE]);
  const journal = operator.write('data/unfinished/0123456789ab', '{}');
  const { searches, database } = operator.context.store;
  expect(searches.list()).toHaveLength(ROWS.length + 1);
  expect(database.rows('SELECT * FROM searches').map(Object.values)).toEqual(unreadable);
  expect(existsSync(join(journal, '..'))).toBe(false);
});

test('a search that is deleted, by itself or with a run, is gone from the copy too', ({
  operator,
}) => {
  writeOldStore(operator, READABLE);
  const { searches } = operator.context.store;
  const released = searches.list().at(-1);
  searches.delete(IDS[0]);
  deleteRun(operator.context, released.trials[0].run);
  const files = filesUnder(operator.dataDir).map((path) => readFileSync(path));
  const isKept = (id) => files.filter((file) => file.includes(id)).length;
  expect([IDS[0], released.id, IDS[1]].map(isKept)).toEqual([0, 0, 2]);
});
