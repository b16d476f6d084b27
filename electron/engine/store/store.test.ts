import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ACCOUNT } from '#fixtures/identity.ts';
import { readingAt, runOf, storeRun } from '#fixtures/runs.ts';
import { test } from '#fixtures/test.ts';
import { parseDescriptorFile } from '#shared/agents/descriptor.ts';
import { exportAgents } from '#shared/agents/export.ts';
import { agentReport } from '#shared/agents/probe.ts';
import { createContext } from '../context/context.ts';
import { annotate, deleteReading, deleteRun, saveReading } from '../history/history.ts';
import { FORMAT } from './database.ts';
import { openSqlite } from './sqlite.ts';

const fileOf = ({ dataDir }) => join(dataDir, 'store.sqlite');

function execute(operator, sql) {
  const sqlite = openSqlite(fileOf(operator));
  sqlite.exec(sql);
  sqlite.close();
}

function overwrite(operator, offset) {
  writeFileSync(fileOf(operator), readFileSync(fileOf(operator)).fill(7, offset, offset + 200));
}

test.for([
  ['store_too_new', (operator) => execute(operator, `PRAGMA user_version = ${FORMAT + 1}`)],
  ['store_damaged', (operator) => execute(operator, 'PRAGMA application_id = 1')],
  ['store_damaged', (operator) => overwrite(operator, 0)],
  ['store_damaged', (operator) => overwrite(operator, 4096)],
])('%s (%#) blocks a run, and the file stays as it is', async ([code, spoil], { operator }) => {
  const { store } = operator.context;
  storeRun(store);
  store.database.close();
  spoil(operator);
  const before = readFileSync(fileOf(operator));

  const { stdout, exitCode } = await operator.cli([
    'run',
    '--mode=live',
    '--credits=off',
    '--json',
  ]);
  expect([exitCode, JSON.parse(stdout).reason.code]).toEqual([4, code]);
  expect(readFileSync(fileOf(operator)).equals(before)).toBe(true);
  expect(operator.standIn.requests).toEqual([]);
});

test.for([
  ['a data folder that cannot be made', (operator) => operator.write('data', '')],
  ['a projects folder that cannot be made', (operator) => operator.write('.claude/projects', '')],
])('%s is found before spending', async ([, spoil], { operator }) => {
  spoil(operator);
  const report = await operator.run({}, { adapter: operator.script({}) });
  expect(report).toMatchObject({ verdict: 'blocked', reason: { code: 'store_unwritable' } });
  expect(operator.agentLog()).toEqual([]);
});

test('a scratch folder that an earlier release left behind goes, and the home that it links to stays', ({
  operator,
}) => {
  const scratch = join(operator.temporary, 'acp-qualify-0ld0ld00');
  operator.write('Documents/thesis.txt', 'Years of work');
  mkdirSync(join(scratch, 'home'), { recursive: true });
  symlinkSync(join(operator.home, 'Documents'), join(scratch, 'home/Documents'));
  const { store } = operator.context;
  store.database.write(
    'INSERT INTO work VALUES (?, ?)',
    '0ld0ld00',
    JSON.stringify([operator.temporary]),
  );
  const before = operator.snapshot();
  store.recover();
  expect([existsSync(scratch), operator.snapshot()]).toEqual([false, before]);
});

test('a store that fails during a run stops it, and the report keeps the counters', async ({
  operator,
}) => {
  // It fails on the very save that holds the counters, however the saves fall.
  const failing = `CREATE TRIGGER failing BEFORE INSERT ON traces
    WHEN new.events LIKE '%message_start%' BEGIN SELECT json('{'); END`;
  operator.standIn.reply = () => execute(operator, failing);
  const report = await operator.run();
  expect(report).toMatchObject({ verdict: 'blocked', reason: { code: 'store_damaged' } });
  expect(report.cases[0].totals.cache_creation_input_tokens.value).toBeGreaterThan(4096);
  expect(operator.standIn.requests).toHaveLength(1);
  expect(await operator.leftovers()).toEqual([]);
});

test('a program that reads the store holds up no guard, and the run goes on after it', async ({
  operator,
}) => {
  let reader;
  operator.standIn.reply = (events) => {
    reader ??= openSqlite(fileOf(operator));
    if (!reader.isTransaction) reader.exec('BEGIN; SELECT * FROM runs');
    events[4].delta.stop_reason = 'max_tokens';
    return { events };
  };
  const running = operator.run();
  await expect.poll(() => reader).toBeDefined();
  // Only the idle usage query is left once the guard has ended the adapter.
  await expect
    .poll(async () =>
      (await operator.leftovers()).filter((line) => /claude-agent-acp [A-Z]/.test(line)),
    )
    .toEqual([]);
  reader.close();
  const report = await running;
  expect(report.reason.code).toBe('max_tokens');
  expect(operator.standIn.requests.length).toBeLessThanOrEqual(2);
  expect(operator.context.store.runs.report(report.id)).toEqual(report);
});

test('a note is scrubbed by the run’s own adapter, or says that it could not be', async ({
  operator,
}) => {
  const { context } = operator;
  const adapter = operator.script({ auth: { loggedIn: false, orgName: 'Quince Labs' } });
  const { id } = await operator.run({}, { adapter });
  const annotated = (note) =>
    annotate(createContext({ ...context, dataDir: operator.dataDir }), id, note);
  const said = await annotated(`Quince Labs, ${ACCOUNT.organisation}`);
  expect([said.saved.note, said.warning]).toEqual(['[organisation], [organisation]', null]);
  operator.script({ auth: { loggedIn: false } });
  operator.write('.claude/.claude.json', {});
  expect((await annotated('Quince Labs')).warning).toContain('could not be removed');
});

test('a filter is words, not a pattern or a query', ({ operator }) => {
  const { runs } = operator.context.store;
  storeRun(operator.context.store, runOf(undefined, {}, { note: 'Über 100% "sure"' }));
  storeRun(operator.context.store);
  const filters = ['', 'ÜBER passed', '_', '.*', '"sure"', "' OR 1 --", 'failed'];
  expect(filters.map((filter) => runs.list({ filter }).length)).toEqual([2, 1, 0, 0, 1, 0, 0]);
});

test('runs are listed newest first, found by an id as it is pasted, and deleted singly', ({
  operator,
}) => {
  const { context } = operator;
  const { runs } = context.store;
  const [first, second, third] = [1, 2, 3].map(() => storeRun(context.store));
  expect(runs.get(` ${first.toUpperCase()}\n`).id).toBe(first);
  deleteRun(context, second);
  expect(runs.list({}).map(({ id }) => id)).toEqual([third, first]);
});

test('a deleted run takes its readings with it, out of the file too', async ({ operator }) => {
  const { context } = operator;
  const id = storeRun(context.store);
  await saveReading(context, { ...readingAt(0, 12), id: undefined }, { run: id, phase: 'before' });
  expect(context.store.readings.between('')).toHaveLength(1);
  expect(readFileSync(fileOf(operator), 'latin1')).toContain(id);
  deleteRun(context, id);
  expect(context.store.readings.between('')).toEqual([]);
  expect(readFileSync(fileOf(operator), 'latin1')).not.toContain(id);
});

test('a note past the limit is refused, and the earlier one stays', async ({ operator }) => {
  const { context } = operator;
  const id = storeRun(context.store, runOf(undefined, {}, { note: 'Earlier' }));
  await expect(annotate(context, id, 'a'.repeat(4001))).rejects.toThrow('longer than 4000');
  expect(context.store.runs.get(id).note).toBe('Earlier');
});

test.for([{ reportsTokenUsage: true }, { reportsTokenUsage: false }, {}])(
  'the capability %j survives parsing, storing and exporting',
  (capability, { operator }) => {
    const written = { name: 'agent', command: 'agent', args: [], ...capability };
    const { agents } = operator.context.store;
    agents.save({
      descriptor: parseDescriptorFile(JSON.stringify(written)).given,
      built_in: false,
      probe: null,
    });
    const [, exported] = JSON.parse(exportAgents(agents.list().map(agentReport), 'json').text);
    expect(exported.descriptor).toStrictEqual(written);
  },
);

test('saving appends to a trace, and never writes any of it again', async ({ operator }) => {
  await operator.run({ mode: 'replay' });
  const refusal = (action) =>
    `CREATE TRIGGER no_${action} BEFORE ${action} ON traces BEGIN SELECT raise(ABORT, 'rewritten'); END;`;
  execute(operator, refusal('UPDATE') + refusal('DELETE'));
  const { id, verdict } = await operator.run({ mode: 'replay' });
  const opened = operator.context.store.runs.trace(id).filter(({ type }) => type === 'opened');
  expect([verdict, opened.length]).toEqual(['passed', 3]);
});

test('the copy of a reading that a second try has is corrected and deleted with it', async ({
  operator,
}) => {
  const { context } = operator;
  const { saved } = await saveReading(context, readingAt(0, 91), null);
  const runs = [
    await operator.run({ credits: null }, { readingId: saved.id }),
    await operator.run({ credits: null }, { readingId: saved.id }),
  ];
  const percents = () =>
    runs.map(({ id }) =>
      context.store.readings.ofRun(id).map(({ windows }) => windows[0].used_percent),
    );
  await saveReading(context, readingAt(0, 19), { replace: saved.id });
  expect(percents()).toEqual([[19], [19]]);
  deleteReading(context, saved.id);
  expect(percents()).toEqual([[], []]);
});
