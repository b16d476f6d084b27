import { expect } from 'vitest';
import { TOKEN } from '#fixtures/identity.ts';
import { chunk, endTurn, failure, occupancy, update, usage } from '#fixtures/messages.ts';
import { test } from '#fixtures/test.ts';
import { agentReport } from '#shared/agents/probe.ts';
import { agentKey } from '../../store/agent-key.ts';
import { completeDescriptor, declare } from './descriptors.ts';
import { probe } from './probe.ts';

const reporting = [endTurn({ usage: { inputTokens: 9, outputTokens: 0 } })];
const agreed = { agreed: true, timeoutSeconds: 120 };
const never = new AbortController().signal;

function probeScript(operator, behaviour, { args = [], signal = never, given, ...order } = {}) {
  const descriptor = { name: 'agent', command: operator.script(behaviour), args, ...given };
  const subject = { descriptor };
  return probe(operator.context, { subject, ...agreed, ...order }, { signal });
}

function probeClaude(operator, mode, credits) {
  const subject = { mode, candidate: false, consent: { credits } };
  return probe(operator.context, { subject, ...agreed }, { signal: never });
}

test('an agent gets the operator’s environment, a scratch folder and no capability', async ({
  operator,
}) => {
  operator.env.AGENT_KEY = 'theirs';
  const late = [endTurn(), occupancy(50)];
  const report = await probeScript(operator, { turns: [reporting, late] });
  expect(report.turns).toMatchObject([
    { tokens: usage(9, null, null, 0), context: null },
    { tokens: null, context: { used: 50 } },
  ]);
  const [{ env, cwd }, { params }] = operator.agentLog();
  expect(env.AGENT_KEY).toBe('theirs');
  expect(cwd).toContain(operator.temporary);
  expect(JSON.stringify(params.clientCapabilities)).not.toContain('true');
  expect(await operator.leftovers()).toEqual([]);
});

test('a probe is a run, which claims nothing of the service and is no use of the plan', async ({
  operator,
}) => {
  const { run } = await probeScript(operator, { turns: [reporting, reporting] });
  const { store } = operator.context;
  expect(store.runs.report('last')).toMatchObject({
    id: run,
    kind: 'probe',
    verdict: 'passed',
    evidence: expect.stringContaining('what the agent reported'),
    descriptor: { name: 'agent' },
    warnings: [],
    model_requests: [{ input_tokens: 9, cache_read_input_tokens: null }, { input_tokens: 9 }],
  });
  expect(JSON.parse((await operator.cli(['audit', '--json'])).stdout).totals.requests).toBe(0);
  store.runs.delete(run);
  expect(store.agents.list().map(agentReport)).toMatchObject([{ run: null }, { run: null }]);
});

test('nothing starts without agreement', async ({ operator }) => {
  expect((await probeScript(operator, {}, { agreed: false })).reason.code).toBe('consent_missing');
  expect(operator.agentLog()).toEqual([]);
});

test('a capability that was seen outlasts a silent probe', async ({ operator }) => {
  await probeScript(operator, { turns: [reporting, reporting] });
  const { descriptor } = await probeScript(operator, { turns: [[endTurn()], [endTurn()]] });
  expect(descriptor.reportsTokenUsage).toBe(true);
});

test.for([
  [
    'login_required',
    { on: { 'session/new': [failure('Authentication required', undefined, -32_000)] } },
  ],
  ['protocol_unsupported', { on: { initialize: [{ result: { protocolVersion: 2 } }] } }],
  ['timeout', { turns: [[{ linger: true }]] }],
  ['adapter_exited', { turns: [[{ exit: 1 }]] }],
])('%s leaves the capability unknown, and no process', async ([code, behaviour], { operator }) => {
  const report = await probeScript(operator, behaviour, { timeoutSeconds: 5 });
  expect(report.reason.code).toBe(code);
  expect(report.descriptor).not.toHaveProperty('reportsTokenUsage');
  expect(await operator.leftovers()).toEqual([]);
});

test('cancelling keeps the turn that was measured', async ({ operator }) => {
  const controller = new AbortController();
  const probing = probeScript(operator, { turns: [reporting, []] }, { signal: controller.signal });
  await expect.poll(() => operator.agentLog()).toHaveLength(5);
  controller.abort();
  expect(await probing).toMatchObject({
    verdict: 'cancelled',
    turns: [
      { completed: true, tokens: { input_tokens: 9 } },
      { completed: false, tokens: null },
    ],
  });
});

test('secrets in the command and in errors are not kept', async ({ operator }) => {
  const args = ['--api-key', 'opensesame', `--key=${TOKEN}`];
  const report = await probeScript(operator, { turns: [[failure(TOKEN)]] }, { args });
  expect(report.descriptor.args).toEqual(['--api-key', '[token]', '--key=[token]']);
  expect(operator.leaks(JSON.stringify(report))).toEqual([]);
});

test('a key that the agent inherits and echoes is not kept', async ({ operator }) => {
  operator.env.GEMINI_API_KEY = 'quillfeather42';
  const report = await probeScript(operator, { turns: [[failure('Refused: quillfeather42')]] });
  expect(report.reason.message).toContain('Refused: [token]');
  expect(operator.leaks(JSON.stringify(report))).toEqual([]);
});

test('the real claude-agent-acp reports all four counters for each turn', async ({ operator }) => {
  const report = await probeClaude(operator, 'rehearsal', null);
  expect(report).toMatchObject({ verdict: 'passed', scope: 'per_turn', warnings: [] });
  for (const { source, tokens, by_source, context } of report.turns) {
    expect(source).toBe('claude_sdk');
    expect(Object.values(tokens)).not.toContain(null);
    expect(by_source.prompt_response).toEqual(tokens);
    expect(context.used).toBeGreaterThan(0);
  }
  expect(operator.standIn.requests).toEqual([]);
});

test('on a plan, Claude is probed behind the credits question and the spend guards', async ({
  operator,
}) => {
  expect((await probeClaude(operator, 'live', null)).reason.code).toBe('credits_unconfirmed');
  operator.standIn.reply = () => ({ limits: { 'overage-status': 'allowed' } });
  expect((await probeClaude(operator, 'live', 'off')).reason.code).toBe('overage_possible');
  expect(operator.standIn.requests).toHaveLength(1);
  expect(await operator.leftovers()).toEqual([]);
});

test('a descriptor’s variables reach the agent, and only their names are kept', async ({
  operator,
}) => {
  const given = { env: { AGENT_KEY: 'opensesame' } };
  const report = await probeScript(
    operator,
    { turns: [[failure('Bad key opensesame')]] },
    { given },
  );
  expect(operator.agentLog()[0].env).toMatchObject(given.env);
  expect(report.descriptor.env).toEqual(['AGENT_KEY']);
  expect(JSON.stringify([report, operator.context.store.agents.list()])).not.toContain('sesame');
});

test('a failed probe keeps the earlier findings, and a declaration can be taken back', async ({
  operator,
}) => {
  await probeScript(
    operator,
    { turns: [[endTurn()], [endTurn()]] },
    { given: { reportsTokenUsage: false } },
  );
  await probeScript(operator, { turns: [[failure('No')]] });
  declare(operator.context, agentKey(operator.context.store.agents.list()[1]), undefined);
  const [, stored] = operator.context.store.agents.list().map(agentReport);
  expect(stored).toMatchObject({
    verdict: 'passed',
    turns: [{ completed: true }, { completed: true }],
  });
  expect(stored.descriptor).not.toHaveProperty('reportsTokenUsage');
});

test('probing again as “Not declared” takes the earlier declaration back', async ({ operator }) => {
  const silent = { turns: [[endTurn()], [endTurn()]] };
  await probeScript(operator, silent, { given: { reportsTokenUsage: false } });
  const form = { name: 'agent', command: operator.script(silent), reportsTokenUsage: undefined };
  const given = completeDescriptor(form, operator.context.home);
  const { descriptor } = await probeScript(operator, silent, { given });
  expect(descriptor).not.toHaveProperty('reportsTokenUsage');
  const stored = operator.context.store.agents.list().filter(({ built_in }) => !built_in);
  expect(stored.map((agent) => agent.descriptor.reportsTokenUsage)).toEqual([undefined]);
});

test('an agent that needs a login says which it offers', async ({ operator }) => {
  const on = {
    initialize: [
      { result: { protocolVersion: 1, authMethods: [{ id: 'web', name: 'Web login' }] } },
    ],
    'session/new': [failure('Not logged in')],
  };
  expect((await probeScript(operator, { on })).reason).toMatchObject({
    code: 'login_required',
    detail: 'It offers these login methods: Web login',
  });
});

test('figures in a message chunk pass the intake', async ({ operator }) => {
  const figures = update({ ...chunk('').params.update, _meta: { usage: { promptTokens: 9 } } });
  const { turns } = await probeScript(operator, {
    turns: [[chunk('ok'), figures, endTurn()], [endTurn()]],
  });
  expect(turns[0]).toMatchObject({ source: 'chunk_meta', tokens: { input_tokens: 9 } });
});

test('a new probe keeps a declaration, and one with other variables or a free one stands beside the old', async ({
  operator,
}) => {
  const silent = { turns: [[endTurn()], [endTurn()]] };
  await probeScript(operator, silent, { given: { reportsTokenUsage: false } });
  expect((await probeScript(operator, silent)).descriptor.reportsTokenUsage).toBe(false);
  for (const MODEL of ['one', 'other', 'one'])
    await probeScript(operator, silent, { given: { env: { MODEL } } });
  await probeClaude(operator, 'live', 'off');
  await probeClaude(operator, 'rehearsal', null);
  expect(
    operator.context.store.agents
      .list()
      .map(({ built_in, probe: { record } }) => [built_in, record.options.mode === 'rehearsal']),
  ).toEqual([
    [true, false],
    [true, true],
    [false, false],
    [false, false],
    [false, false],
  ]);
});

test('a turn of zeros is not totalled, and a failed probe gives the agent’s own error', async ({
  operator,
}) => {
  const zeros = [endTurn({ usage: { inputTokens: 0, outputTokens: 0 } })];
  expect((await probeScript(operator, { turns: [zeros, zeros] })).totals.input_tokens).toEqual({
    value: null,
    reported: 0,
    of: 2,
  });
  expect(operator.context.store.runs.report('last')).toMatchObject({
    model_requests: [{ input_tokens: null }, { input_tokens: null }],
    warnings: [{ code: 'all_zeros' }],
  });
  const subject = {
    descriptor: { name: 'broken', command: 'sh', args: ['-c', 'echo No such model >&2; exit 1'] },
  };
  const { reason } = await probe(operator.context, { subject, ...agreed }, { signal: never });
  expect([
    reason.message.includes('No such model'),
    reason.message.includes('protocol log'),
  ]).toEqual([true, false]);
});
