import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { ownThread } from '#fixtures/threads.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { readRecording, shippedRecording } from './recording.ts';

const mode = 'replay';
const shipped = await shippedRecording();
const edited = (from, to) => JSON.parse(JSON.stringify(shipped).replace(from, to));

test('the shipped recording passes with no adapter or login, and says where it is from', async ({
  operator,
}) => {
  const report = await operator.run({ mode }, { adapter: 'no-such-adapter' });
  expect(report).toMatchObject({ verdict: 'passed', recorded_from: 'rehearsal' });
  expect(report.plan_usage.readings).toEqual([]);
});

test('the verdict is worked out again from the recorded counters', async ({ operator }) => {
  const recording = edited(/(?<="cache_read_input_tokens":)[1-9]\d+/g, '10');
  expect((await operator.run({ mode }, { recording })).reason.code).toBe('low_reuse');
});

test.for([
  ['another cache policy', edited('"DISABLE_PROMPT_CACHING":"1"', '"OTHER":"1"')],
  ['another tag', { ...shipped, tag: 'another' }],
  ['a missing session', { ...shipped, connections: shipped.connections.slice(0, 2) }],
  ['a session that ends early', { ...shipped, connections: [{ steps: [], fault: null }] }],
])('%s is a mismatch', async ([, recording], { operator }) => {
  expect((await operator.run({ mode }, { recording })).reason.code).toBe('recording_mismatch');
});

test('a recording with other session options replays, and the report lists those', async ({
  operator,
}) => {
  const recording = edited('"promptSuggestions":false', '"promptSuggestions":true');
  const report = await operator.run(
    { mode },
    { recording: { ...recording, session_options: ['old'] } },
  );
  expect(report).toMatchObject({ verdict: 'passed', session_options: ['old'] });
});

test('another model, plan or thread than the recorded one is refused', async ({ operator }) => {
  await expect(operator.run({ mode, model: 'haiku' })).rejects.toThrow('its model is');
  await expect(operator.run({ mode, repeat: 2 })).rejects.toThrow('its repeat is');
  await expect(operator.run({ mode }, { thread: ownThread() })).rejects.toThrow('another thread');
});

test.for([
  ['is not valid JSON', '{"format":'],
  ['needs a newer ACP Qualify', { ...shipped, format: 2 }],
  ['is larger than the limit', ' '.repeat(LIMITS.recordingBytes + 1)],
])('a recording that %s is refused', async ([message, content], { operator }) => {
  await expect(readRecording(operator.write('recording.json', content))).rejects.toThrow(message);
});
