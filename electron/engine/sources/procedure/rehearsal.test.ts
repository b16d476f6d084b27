// The real adapter and Claude Code against the built-in simulator.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { filesUnder } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';

const mode = 'rehearsal';

test('passes without the operator’s login, configuration or network', async ({ operator }) => {
  const snapshot = () =>
    filesUnder(operator.config).map((path) => [path, readFileSync(path, 'utf8')]);
  const before = snapshot();
  const report = await operator.run({ mode, credits: null });

  expect(report).toMatchObject({ verdict: 'passed', reuse: { lowest: 1 }, warnings: [] });
  // The runtime's own look-ups, of feature flags for instance, end at the simulator.
  expect(report.cases.flatMap(({ prompt }) => prompt.extra_requests)).toEqual([
    { kind: 'refused', target: 'api.anthropic.com:443' },
  ]);
  expect(report.cases[1].prompt.first_difference).toBeNull();
  expect(report.plan_usage.readings).toEqual([]);
  expect(operator.standIn.hosts).toEqual([]);
  expect(snapshot()).toEqual(before);
  expect(await operator.leftovers()).toEqual([]);
  expect(operator.leaks()).toEqual([]);
});

test('a wrapper that brings its own login cannot turn a rehearsal into a live run', async ({
  operator,
}) => {
  const report = await operator.run({ mode }, { adapter: operator.script({}) });
  expect(report.reason.code).toBe('rehearsal_not_isolated');
  expect(operator.agentLog()).toEqual([]);
});
