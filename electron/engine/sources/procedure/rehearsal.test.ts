// The real adapter and Claude Code against the built-in simulator.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { filesUnder } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { ownThread } from '#fixtures/threads.ts';
import { exportReport } from '#shared/report/export.ts';
import { FORMATS } from '#shared/report/formats.ts';
import { inspectRun } from '../../inspect.ts';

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

test('plain reconstruction loses the native history at the runtime’s reminder', async ({
  operator,
}) => {
  const report = await operator.run({ mode, continuation: true });
  const [native, rebuilt] = report.cases.slice(4);

  expect(report.verdict).toBe('passed');
  expect([native, rebuilt].map(({ usage }) => Object.keys(usage.requests).length)).toEqual([1, 1]);
  expect(report.continuation.extra_written_tokens).toBeGreaterThan(3000);
  expect(report.continuation.runtime_context_tokens).toBeGreaterThan(0);
  const read = rebuilt.prompt.blocks.filter(({ fate }) => fate === 'read');
  expect(read.at(-1).role).toBe('instructions');

  const { diff } = inspectRun(operator.context, report.id)[5];
  expect(diff.position).toBe(rebuilt.prompt.first_difference);
  expect(diff.parts[0]).toEqual({
    change: 'removed',
    text: expect.stringContaining('<total_tokens>'),
  });
  expect(exportReport(report, 'json')).not.toContain('total_tokens');
});

test('rebuilding the runtime’s context removes the loss, and neither arm reads the other', async ({
  operator,
}) => {
  const report = await operator.run({ mode, rebuild_context: true });
  expect(report.continuation).toEqual({
    extra_written_tokens: 0,
    lost_read_tokens: 0,
    runtime_context_tokens: 0,
  });
  const { blocks, first_difference } = report.cases[5].prompt;
  expect(first_difference).toBe(blocks.findLastIndex(({ role }) => role === 'user'));
  expect(blocks[first_difference].fate).toBe('written');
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
