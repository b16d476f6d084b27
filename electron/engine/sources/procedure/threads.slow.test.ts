// Real conversations on the real runtime: growing, with tools, and on a model that always thinks.
import { expect } from 'vitest';
import { ADAPTER } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { ownThread, requestBody } from '#fixtures/threads.ts';
import { causeNamed } from '#fixtures/runs.ts';
import { exportReport } from '#shared/report/export.ts';
import { FORMATS } from '#shared/report/formats.ts';
import { parseThread } from '#shared/thread/thread-file.ts';

const mode = 'rehearsal';
const thread = parseThread(JSON.stringify(requestBody()));

/** The real adapter, behind a script that changes the oldest or newest transcript at its nth start. */
function rewriting(operator, change, nth, which) {
  const script = `#!/bin/sh
    [ $# = 0 ] && {
      flock 9
      echo >&9
      file=$(ls -t "$CLAUDE_CONFIG_DIR"/projects/*/*.jsonl | ${which === 'oldest' ? 'tail' : 'head'} -1)
      [ $(wc -l < starts) = ${nth} ] && sed -i '${change}' "$file"
    } 9>> starts
    exec '${ADAPTER}' "$@"`;
  return operator.write('rewriting-adapter', script);
}

test('a growing conversation loses its history on every query, and is told why', async ({
  operator,
}) => {
  const report = await operator.run({ mode, grow: 2 });
  expect(report.reason.code).toBe('history_lost');
  expect(report.cases.map(({ id, status }) => `${id} ${status}`).slice(2)).toEqual([
    'off passed',
    'grown failed',
    'grown failed',
  ]);
  expect(report.model_requests.slice(3)).toMatchObject(
    [1, 3].map((continues) => ({
      continues,
      cause: { message: causeNamed('token_reminder').message },
    })),
  );
});

test('live, a request body reaches the service whole, and grows with its context rebuilt', async ({
  operator,
}) => {
  const report = await operator.run({ grow: 1, rebuild_context: true }, { thread });
  expect(report).toMatchObject({ verdict: 'passed', requests: { planned: 4, begun: 4 } });
  expect(report.warnings.map(({ code }) => code)).toEqual(
    expect.arrayContaining(['thread_unapplied', 'answer_unchecked']),
  );

  const sent = JSON.parse(operator.standIn.requests.at(-1).body);
  expect(sent).toMatchObject({
    max_tokens: 2048,
    thinking: { type: 'adaptive' },
    output_config: { effort: 'low' },
    tools: [{ name: 'mcp__thread__shelf_0' }, { name: 'mcp__thread__shelf_1' }],
  });
  const blocks = sent.messages
    .flatMap(({ content }) => content)
    .filter(({ type = 'text' }) => type !== 'text');
  expect(blocks.slice(0, 7)).toMatchObject([
    { type: 'image' },
    { thinking: 'Both shelves.' },
    { id: 'toolu_first', name: 'mcp__thread__shelf_0' },
    { id: 'toolu_second' },
    { content: expect.any(String) },
    { content: [{ text: 'None' }] },
    { type: 'image' },
  ]);
  expect(exportReport(report, 'json')).not.toMatch(/marmalade|shelf/);
  expect(await operator.leftovers()).toEqual([]);
});

test.for([
  ['tool_id', 's/toolu_second/toolu_other/g'],
  ['tool_result', String.raw`s/\[{"type":"text","text":"None"}\]/"None"/`],
])('a rebuild with another %s is caught', async ([cause, change], { operator }) => {
  const adapter = rewriting(operator, change, 1, 'oldest');
  const report = await operator.run({ mode }, { thread, adapter });
  expect([report.verdict, report.model_requests[1].cause]).toEqual(['failed', causeNamed(cause)]);
  expect(report.causes.at(-1).message).toContain(causeNamed(cause).remedy);
});

test('a model that always thinks gets room for that, and its thinking is rebuilt', async ({
  operator,
}) => {
  const report = await operator.run({ mode, model: 'claude-fable-5-1', rebuild_context: true });
  expect(report).toMatchObject({ verdict: 'passed', continuation: { extra_written_tokens: 0 } });
  expect(report.session_options).toEqual(
    expect.arrayContaining(['thinking={"type":"adaptive"}', 'CLAUDE_CODE_MAX_OUTPUT_TOKENS=4224']),
  );
});

test('a lone question runs under the preset prompt, with the thread’s variables', async ({
  operator,
}) => {
  const options = {
    systemPrompt: { preset: 'claude_code' },
    env: { CLAUDE_CODE_TOTAL_TOKENS_REMINDER: 'off' },
  };
  const lone = parseThread(
    JSON.stringify({ messages: [{ role: 'user', content: 'Jam?' }], options }),
  );
  const report = await operator.run({ mode, grow: 1, expect: 'Yes' }, { thread: lone });
  expect(report.verdict).toBe('passed');
  expect(report.model_requests[0].cache_creation_input_tokens).toBeGreaterThan(1000);
});

test('arms that held different conversations give no figure', async ({ operator }) => {
  const adapter = rewriting(operator, 's/Here is part 2/Here was part 2/', 6, 'newest');
  const report = await operator.run({ mode, continuation: true }, { adapter });
  expect(report).toMatchObject({
    reason: { code: 'arms_differ' },
    continuation: { extra_written_tokens: null },
  });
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
