// What an adapter can do to a live run, staged with a scripted one.
import { expect } from 'vitest';
import { ACCOUNT, IDENTIFIERS, TOKEN } from '#fixtures/identity.ts';
import {
  GOOD,
  chunk,
  claudeTurn,
  endTurn,
  failure,
  messageStart,
  sdk,
} from '#fixtures/messages.ts';
import { test } from '#fixtures/test.ts';
import { inspectRun } from '../../history/inspect.ts';
import { qualify } from './qualify.ts';

const started = messageStart(GOOD.initial);
const prompts = (operator) =>
  operator.agentLog().filter(({ method }) => method === 'session/prompt');
const payer = (authStatus) => ({ method: '_auth/status_update', params: { authStatus } });

test.for([
  [{ claudeCode: null }, 'runtime_missing', 'native binary not found'],
  [{ version: '0.80.0' }, 'adapter_unpinned', '0.80.0'],
  [{ claudeCode: '2.2.0' }, 'runtime_unpinned', '2.2.0'],
  [{ auth: { nonsense: true } }, 'auth_unreadable', 'login status'],
  [
    { on: { 'session/load': [payer({ kind: 'api_key' }), { result: {} }] } },
    'payer_changed',
    'api_key',
  ],
])('%j blocks before any prompt', async ([behaviour, code, seen], { operator }) => {
  const report = await operator.run({}, { adapter: operator.script(behaviour) });
  expect(report).toMatchObject({
    verdict: 'blocked',
    reason: { code, message: expect.stringContaining(seen) },
  });
  expect(prompts(operator)).toEqual([]);
});

test('a missing adapter, an unanswered credits question and a tiny thread block', async ({
  operator,
}) => {
  const thread = { system: 'a', history: [], prompt: 'b', expected: 'c' };
  expect((await operator.run({}, { adapter: 'no-such-adapter' })).reason.code).toBe(
    'adapter_missing',
  );
  expect((await operator.run({ credits: null })).reason.code).toBe('credits_unconfirmed');
  expect((await operator.run({}, { thread })).reason.code).toBe('thread_too_short');
  expect(operator.standIn.requests).toEqual([]);
});

test('a candidate passes, and is marked unpinned', async ({ operator }) => {
  const report = await operator.run(
    { candidate: true },
    { adapter: operator.script({ version: '0.80.0' }) },
  );
  expect(report).toMatchObject({
    verdict: 'passed',
    runtime: { adapter: '0.80.0', pinned: false },
  });
  expect(report.warnings.map(({ code }) => code)).toEqual(['unpinned', 'request_log_missing']);
});

test.for([
  ['initialize', [{ exit: 1 }], 'adapter_exited'],
  ['session/load', [{ exit: 0 }], 'adapter_exited'],
  ['initialize', [], 'timeout'],
  ['session/load', [failure('Resource not found', undefined, -32_002)], 'session_not_found'],
  ['initialize', [{ stdout: 'Welcome!\n' }], 'adapter_protocol'],
])('at %s, %j is %s', async ([method, steps, code], { operator }) => {
  const adapter = operator.script({ on: { [method]: steps } });
  const report = await operator.run({ timeout_seconds: 10 }, { adapter });
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    reason: { code },
    requests: { begun: 0 },
  });
  expect(await operator.leftovers()).toEqual([]);
});

test.for([
  ['exiting, with a helper left running', [{ linger: true, exit: 3 }], 'adapter_exited'],
  ['never answering, and ignoring cancel', [{ linger: true }], 'timeout'],
  ['writing what is not JSON', [{ stdout: '{"half": \n' }], 'adapter_protocol'],
  ['one endless line', [{ stdout: 'x'.repeat(65_536), times: 1e6 }], 'output_too_large'],
  [
    'endless blank lines',
    [{ stdout: '\n'.repeat(10) + ' '.repeat(65_536), times: 1e6 }],
    'output_too_large',
  ],
  ['endless messages', [{ method: '_noise', times: 1e9 }], 'output_too_large'],
  ['an endless answer', [{ ...chunk('word '.repeat(100)), times: 1e9 }], 'output_too_large'],
  [
    'the right answer in a failed turn',
    [chunk('INV-1042'), failure('API Error: 500', 'server_error')],
    'server_error',
  ],
  ['a second request', [messageStart(GOOD.off, { id: 'msg_b' })], 'extra_request'],
  [
    'an API key that only shows late',
    [sdk({ type: 'system', subtype: 'init', apiKeySource: 'ANTHROPIC_API_KEY' })],
    'api_key_pays',
  ],
])('%s keeps the counters and leaves nothing', async ([, steps, code], { operator }) => {
  const adapter = operator.script({ turns: [[started].concat(steps)] });
  const report = await operator.run(
    { timeout_seconds: code === 'timeout' ? 10 : 120 },
    { adapter },
  );
  expect(report.reason.code).toBe(code);
  expect(report.cases[0].usage.requests['message-1'].cache_creation_input_tokens).toBe(8891);
  expect(operator.context.store.runs.report(report.id)).toEqual(report);
  expect(prompts(operator)).toHaveLength(1);
  expect(await operator.leftovers()).toEqual([]);
});

test('a flood on standard error is cut to its tail', async ({ operator }) => {
  const flood = [
    { stderr: 'noise '.repeat(10_000), times: 500 },
    { stderr: 'the end' },
    { result: {} },
  ];
  const report = await operator.run(
    {},
    { adapter: operator.script({ on: { 'session/load': flood } }) },
  );
  expect(report.verdict).toBe('passed');
  expect(inspectRun(operator.context, report.id)[0].log.stderr).toMatch(/^….{3000,4000}the end$/);
});

test('requests for a permission, a file or a terminal are refused', async ({ operator }) => {
  const options = ['allow_once', 'reject_once'].map((kind) => ({
    kind,
    optionId: kind,
    name: kind,
  }));
  const ask = (id, method, params) => ({ id, method, params: { sessionId: 'native', ...params } });
  const on = {
    'session/prompt': [
      ask('a', 'session/request_permission', { options, toolCall: { toolCallId: '1' } }),
    ],
    'answered a': [ask('b', 'fs/read_text_file', { path: operator.write('own.txt', 'text') })],
    'answered b': [ask('c', 'terminal/create', { command: 'true' })],
    'answered c': claudeTurn(GOOD.off),
  };
  const report = await operator.run({}, { adapter: operator.script({ on }) });
  expect(operator.agentLog().filter(({ id }) => typeof id === 'string')).toMatchObject([
    { result: { outcome: { optionId: 'reject_once' } } },
    { error: { code: -32_601 } },
    { error: { code: -32_601 } },
  ]);
  expect(report.warnings.at(-1).code).toBe('agent_request_refused');
});

test('the child’s environment is built from the allowlist', async ({ operator }) => {
  Object.assign(operator.env, {
    ANTHROPIC_AUTH_TOKEN: TOKEN,
    NODE_OPTIONS: '--no-warnings',
    EDITOR: 'vi',
  });
  await operator.run({}, { adapter: operator.script({}) });
  expect(Object.keys(operator.agentLog()[0].env).toSorted().join(' ')).toBe(
    'ACP_QUALIFY_JOB CLAUDE_CONFIG_DIR HOME HTTPS_PROXY HTTP_PROXY NODE_COMPILE_CACHE NODE_EXTRA_CA_CERTS PATH TEMP TMP TMPDIR TZ',
  );
});

test('identifiers in an error, an answer or standard error are kept nowhere', async ({
  operator,
}) => {
  const said = `${IDENTIFIERS.join(' and ').toUpperCase()} in ${operator.home}`;
  const [head, tail] = [ACCOUNT.organisation.slice(0, 12), ACCOUNT.organisation.slice(12)];
  const adapter = operator.script({
    turns: [[{ stderr: said }, chunk(head), chunk(tail), chunk(said), failure(said)]],
  });
  const request = { mode: 'live', credits: 'off' };
  const outcome = await qualify(
    operator.context,
    { request, adapter },
    { signal: new AbortController().signal },
  );
  expect(outcome.report.reason.message).toContain(
    '[email] AND [organisation] AND [id] AND [token] in ~',
  );
  expect(operator.leaks(JSON.stringify(outcome))).toEqual([]);
});

test('cancelling keeps the counters, and the zeros of the cancelled response stay out', async ({
  operator,
}) => {
  const zeros = endTurn({ stopReason: 'cancelled', usage: { inputTokens: 0, outputTokens: 0 } });
  const adapter = operator.script({ turns: [[started]], on: { 'session/cancel': [zeros] } });
  const controller = new AbortController();
  const running = operator.run({}, { adapter }, controller.signal);
  await expect.poll(() => prompts(operator)).toHaveLength(1);

  expect((await operator.run({}, { adapter })).reason.code).toBe('run_in_progress');
  controller.abort();
  const report = await running;
  expect(report.cases.map(({ status }) => status)).toEqual(['cancelled', 'not_run', 'not_run']);
  expect(report.cases[0].totals.input_tokens.value).toBe(2);
  expect(await operator.leftovers()).toEqual([]);
});
