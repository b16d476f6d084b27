import { cpSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CLI, ROOT } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { summarize } from '#shared/report/summary.ts';
import { inspectRun } from '../../history/inspect.ts';
import { openSqlite } from '../sqlite.ts';
import { Store } from '../store.ts';

const OLD = join(ROOT, 'fixtures/formats/1/store.sqlite');

function contentOf(path) {
  const sqlite = openSqlite(path);
  const tables = ['pragma_user_version', 'runs', 'case_logs', 'readings', 'agents'];
  const content = tables.map((table) => sqlite.prepare(`SELECT * FROM ${table}`).all());
  sqlite.close();
  return content;
}

test('a migration keeps a copy of the old store, and every log and prompt', async ({
  operator,
}) => {
  cpSync(OLD, join(operator.dataDir, 'store.sqlite'));
  const before = contentOf(join(operator.dataDir, 'store.sqlite'));
  const [, runs, logs] = before;
  const shown = runs.flatMap(({ id }) => inspectRun(operator.context, id).map(({ log }) => log));
  // A result's subtype, which was in its title only, is now in its body too.
  const withSubtype = (log) =>
    log.replaceAll(String.raw`\"type\":\"result\"`, String.raw`$&,\"subtype\":\"success\"`);
  expect(shown).toEqual(logs.map(({ log }) => JSON.parse(withSubtype(log))));
  expect(contentOf(join(operator.dataDir, 'store.format-1.sqlite'))).toEqual(before);
});

test('a kill at any statement of a migration loses nothing', async ({ operator }) => {
  const killer = (after) => `data:text/javascript,
    const { DatabaseSync, StatementSync } = process.getBuiltinModule('node:sqlite');
    let left = ${after};
    for (const [owner, name] of [[DatabaseSync, 'exec'], [StatementSync, 'run']]) {
      const real = owner.prototype[name];
      owner.prototype[name] = function (...args) {
        const result = real.apply(this, args);
        if (--left === 0) process.kill(process.pid, 'SIGKILL');
        return result;
      };
    }`;
  const { list } = JSON.parse(readFileSync(join(OLD, '../outputs.json'), 'utf8'));
  let kills = 0;
  for (; ; kills += 1) {
    const folder = join(operator.root, `data ${kills}`);
    cpSync(OLD, join(folder, 'store.sqlite'));
    const { signal } = await operator.start('node', [
      '--import',
      killer(kills + 1),
      CLI,
      '--data-dir',
      folder,
      'list',
    ]);
    if (!signal) break;
    const store = new Store(folder, operator.home);
    expect(list.map(({ id }) => summarize(store.runs.report(id)))).toMatchObject(list);
    store.database.close();
    expect(readdirSync(folder).toSorted()).toEqual(['store.format-1.sqlite', 'store.sqlite']);
  }
  expect(kills).toBeGreaterThan(8);
});
