// What the service can do to a live run, staged on the stand-in for the real runtime.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { ACCOUNT } from '#fixtures/identity.ts';
import { test } from '#fixtures/test.ts';

const refuse =
  (status, type, message = 'No.') =>
  () => ({ error: { status, type, message } });
const edit = (change) => (events) => (change(events), { events });

// The last column is how many requests may reach the service.
test.for([
  [
    '400',
    refuse(400, 'invalid_request_error', `Bad for ${ACCOUNT.organisation.toUpperCase()}`),
    'inconclusive',
    'bad_request',
    2,
  ],
  [
    'the billing refusal',
    refuse(400, 'invalid_request_error', "You're out of extra usage."),
    'blocked',
    'billing_refused',
    2,
  ],
  ['401', refuse(401, 'authentication_error'), 'blocked', 'login_rejected', 1],
  ['403', refuse(403, 'permission_error'), 'blocked', 'login_rejected', 1],
  [
    'an unknown model',
    refuse(404, 'not_found_error', 'model: claude-opus-5'),
    'blocked',
    'model_unavailable',
    2,
  ],
  ['a 429 that names no limit', refuse(429, 'rate_limit_error'), 'inconclusive', 'server_error', 1],
  [
    'a 429 at the plan’s limit',
    () => ({ ...refuse(429, 'rate_limit_error')(), limits: { status: 'rejected' } }),
    'blocked',
    'rate_limited',
    1,
  ],
  ['500', refuse(500, 'api_error'), 'inconclusive', 'server_error', 1],
  ['529', refuse(529, 'overloaded_error'), 'inconclusive', 'server_error', 1],
])('%s leaves every counter unreported', async ([, reply, verdict, code, most], { operator }) => {
  operator.standIn.reply = reply;
  const report = await operator.run();
  expect(report).toMatchObject({ verdict, reason: { code } });
  expect(report.cases.map(({ status }) => status)).toEqual([verdict, 'not_run', 'not_run']);
  expect(report.cases[0].usage.requests).toEqual({});
  expect(report.cases[0].answer).toBeNull();
  expect(report.cases[0].totals.input_tokens.value).toBeNull();
  expect(operator.standIn.requests.length).toBeLessThanOrEqual(most);
  expect(operator.leaks(JSON.stringify(report))).toEqual([]);
});

test.for([
  [
    'another model',
    edit(([start]) => (start.message.model = 'claude-sonnet-4-5')),
    'failed',
    'wrong_model',
  ],
  [
    'a wrong answer',
    edit((events) => (events[2].delta.text = 'INV-1041')),
    'failed',
    'wrong_answer',
  ],
  [
    'a refusal',
    edit((events) => (events[4].delta.stop_reason = 'refusal')),
    'failed',
    'model_refused',
  ],
  [
    'max_tokens',
    edit((events) => (events[4].delta.stop_reason = 'max_tokens')),
    'inconclusive',
    'max_tokens',
  ],
  [
    'the right answer in a cut stream',
    (events) => ({ events: events.slice(0, 3), ending: 'cut' }),
    'inconclusive',
    'stream_cut',
  ],
  [
    'a stream that closes early',
    (events) => ({ events: events.slice(0, 4) }),
    'inconclusive',
    'stream_cut',
  ],
  [
    'a cut that the runtime continues',
    (events) => ({ events: events.slice(0, 4), ending: 'cut' }),
    'inconclusive',
    'extra_request',
  ],
])('%s keeps the counters seen so far', async ([, reply, verdict, code], { operator }) => {
  operator.standIn.reply = reply;
  const report = await operator.run();
  expect(report).toMatchObject({ verdict, reason: { code } });
  expect(report.cases[0].usage.requests['message-1'].cache_creation_input_tokens).toBeGreaterThan(
    4096,
  );
  // Left alone, the runtime would send four.
  expect(operator.standIn.requests.length).toBeLessThanOrEqual(2);
  expect(await operator.leftovers()).toEqual([]);
});

test('a stream that hangs ends at the time limit', async ({ operator }) => {
  operator.standIn.reply = (events) => ({ events: events.slice(0, 3), ending: 'hang' });
  const report = await operator.run({ timeout_seconds: 30 });
  expect(report).toMatchObject({ verdict: 'inconclusive', reason: { code: 'timeout' } });
  expect(report.cases[0]).toMatchObject({ answer: 'INV-1042', tier: '1h' });
  expect(await operator.leftovers()).toEqual([]);
});

test('an off case without cache counters is inconclusive, though the runtime totals say 0', async ({
  operator,
}) => {
  operator.standIn.reply = (events, index) => {
    if (index === 2)
      events[0].message.usage = {
        input_tokens: 5000,
        cache_read_input_tokens: null,
        output_tokens: 1,
      };
    return { events };
  };
  const report = await operator.run();
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    reason: { code: 'counters_unreported' },
  });
  const { requests, runtime } = report.cases[2].usage;
  expect(requests['message-3']).toMatchObject({
    cache_creation_input_tokens: null,
    cache_read_input_tokens: null,
  });
  expect(runtime.usage.cache_read_input_tokens).toBe(0);
});

const askingForTool = (events) => {
  events[1].content_block = { type: 'tool_use', id: 'toolu_1', name: 'Read', input: {} };
  events[2].delta = { type: 'input_json_delta', partial_json: '{}' };
  events[4].delta.stop_reason = 'tool_use';
  return events;
};

test.for([
  ['SIGSTOP', askingForTool],
  ['SIGTSTP', (events) => ((events[4].delta.stop_reason = 'max_tokens'), events)],
])(
  'a console paused by %s lets the runtime go no further',
  async ([signal, change], { operator }) => {
    const running = operator.cli(['run', '--mode=live', '--credits=off', '--json']);
    operator.standIn.reply = (events, index) => {
      if (index === 0) process.kill(running.pid, signal);
      return { events: change(events), delayMs: 500 };
    };
    await expect.poll(() => operator.standIn.requests.length).toBeGreaterThan(0);
    // Left alone for this long, the runtime sends several more.
    await sleep(5_000);
    expect(operator.standIn.requests).toHaveLength(1);
    process.kill(running.pid, 'SIGCONT');
    expect(JSON.parse((await running).stdout).reason.code).toBe('console_stalled');
    expect(operator.standIn.requests).toHaveLength(1);
  },
);
