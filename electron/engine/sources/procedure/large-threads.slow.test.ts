import { expect } from 'vitest';
import { realAgent } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { ownThread, requestBody } from '#fixtures/threads.ts';
import { parseThread } from '#shared/thread/thread-file.ts';

const mode = 'rehearsal';

test('on the newer release, growth loses the history unless the context is rebuilt', async ({
  operator,
}) => {
  const run = (request) =>
    operator.run(
      { mode, candidate: true, grow: 2, ...request },
      { adapter: realAgent('claude-agent-acp') },
    );
  expect((await run({})).reason.code).toBe('history_lost');
  expect(await run({ rebuild_context: true, continuation: true })).toMatchObject({
    verdict: 'passed',
    continuation: { extra_written_tokens: 0, runtime_context_tokens: 0 },
  });
});

test('200,000 tokens, 100 tools and a 1 MB tool result rehearse', async ({ operator }) => {
  const report = await operator.run(
    { mode },
    { thread: parseThread(JSON.stringify(requestBody(100))) },
  );
  expect(report.verdict).toBe('passed');
  expect(report.model_requests[1].cache_read_input_tokens).toBeGreaterThan(450_000);
  expect(report.cases[1].prompt.blocks.filter(({ role }) => role === 'tool')).toHaveLength(100);
});

test('22,000 short messages rehearse', async ({ operator }) => {
  const history = Array.from({ length: 22_000 }, (_, at) => ({
    role: at % 2 ? 'assistant' : 'user',
    content: `Jar ${at}`,
  }));
  const report = await operator.run({ mode }, { thread: { ...ownThread(), history } });
  expect(report.verdict).toBe('passed');
});
