// Repeats and the native continuation, on the real runtime.
import { expect } from 'vitest';
import { TOKEN } from '#fixtures/identity.ts';
import { test } from '#fixtures/test.ts';
import { exportReport } from '#shared/report/export.ts';
import { inspectRun } from '../../history/inspect.ts';

const mode = 'rehearsal';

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

test('repeats all run after a miss, and the run then fails with "2 of 3"', async ({ operator }) => {
  operator.standIn.reply = (events, index) => {
    const { usage } = events[0].message;
    if (index === 1)
      Object.assign(usage, {
        cache_read_input_tokens: 0,
        cache_creation_input_tokens: usage.cache_read_input_tokens,
      });
    return { events };
  };
  const report = await operator.run({ repeat: 3 });
  expect(report.cases.map(({ status }) => status)).toEqual([
    'passed',
    'failed',
    'passed',
    'passed',
    'not_run',
  ]);
  expect(report).toMatchObject({
    verdict: 'failed',
    reuse: { passed: 2, of: 3, lowest: 0 },
    causes: [{ code: 'unknown', message: expect.stringContaining('should have hit the cache') }],
  });
  expect(exportReport(report, 'md')).toContain('2 of 3');
});

test('a continuation sends as many requests as the operator was told', async ({ operator }) => {
  const report = await operator.run({ continuation: true });
  expect(report).toMatchObject({ verdict: 'passed', requests: { planned: 7, begun: 7 } });
  expect(operator.standIn.requests).toHaveLength(7);
  expect(await operator.leftovers()).toEqual([]);
});

test.for([{ ANTHROPIC_AUTH_TOKEN: TOKEN }, { CLAUDE_CODE_USE_BEDROCK: '1' }])(
  '%j in settings.json is no change of payer, and a proxy there is used',
  async (variables, { operator }) => {
    const { HTTPS_PROXY, NODE_EXTRA_CA_CERTS } = operator.env;
    // Without it, the stand-in's certificate would be refused.
    delete operator.env.NODE_EXTRA_CA_CERTS;
    operator.write('.claude/settings.json', {
      env: { ...variables, HTTPS_PROXY, NODE_EXTRA_CA_CERTS },
    });
    const report = await operator.run({ continuation: true });
    expect(report.reason).toBeNull();
    expect(report.warnings.map(({ code }) => code)).toEqual([
      'variables_set_aside',
      'network_settings',
    ]);
  },
);
