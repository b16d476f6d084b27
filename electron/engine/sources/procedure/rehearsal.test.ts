// The real adapter and Claude Code against the built-in simulator.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { filesUnder } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { ownThread } from '#fixtures/threads.ts';
import { exportReport } from '#shared/report/export.ts';
import { FORMATS } from '#shared/report/formats.ts';

const mode = 'rehearsal';

test('passes without the operator’s login, configuration or network', async ({ operator }) => {
  const snapshot = () =>
    filesUnder(operator.config).map((path) => [path, readFileSync(path, 'utf8')]);
  const before = snapshot();
  const report = await operator.run({ mode, credits: null });

  expect(report).toMatchObject({ verdict: 'passed', reuse: { lowest: 1 }, warnings: [] });
  expect(report.cases.map(({ prompt }) => prompt.extra_requests)).toEqual([[], [], []]);
  expect(report.cases[1].prompt.first_difference).toBeNull();
  expect(report.plan_usage.readings).toEqual([]);
  expect(operator.standIn.hosts).toEqual([]);
  expect(snapshot()).toEqual(before);
  expect(await operator.leftovers()).toEqual([]);
  expect(operator.leaks()).toEqual([]);
});

test('an alias is the model that the runtime resolves it to', async ({ operator }) => {
  const report = await operator.run({ mode, model: 'haiku' });
  expect(report.verdict).toBe('passed');
  expect(report.cases[0].usage.requests['message-1'].model).toMatch(/^claude-haiku/);
});

test('an own thread is qualified, and its text stays out of every export', async ({ operator }) => {
  const report = await operator.run({ mode }, { thread: ownThread() });
  expect(report).toMatchObject({ verdict: 'passed', thread: { kind: 'own' } });
  for (const format of Object.keys(FORMATS))
    expect(exportReport(report, format)).not.toMatch(/marmalade|Seville/);
});

test('a wrapper that brings its own login cannot turn a rehearsal into a live run', async ({
  operator,
}) => {
  const report = await operator.run({ mode }, { adapter: operator.script({}) });
  expect(report.reason.code).toBe('rehearsal_not_isolated');
  expect(operator.agentLog()).toEqual([]);
});
