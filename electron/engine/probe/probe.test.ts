import { expect } from 'vitest';
import { TOKEN } from '#fixtures/identity.ts';
import { endTurn, failure, occupancy, usage } from '#fixtures/messages.ts';
import { test } from '#fixtures/test.ts';
import { probe } from './probe.ts';

const reporting = [endTurn({ usage: { inputTokens: 9, outputTokens: 0 } })];
const agreed = { agreed: true, timeoutSeconds: 120 };
const never = new AbortController().signal;

function probeScript(operator, behaviour, { args = [], signal = never, ...order } = {}) {
  const descriptor = { name: 'agent', command: operator.script(behaviour), args };
  const subject = { descriptor, isDeclared: false };
  return probe(operator.context, { subject, ...agreed, ...order }, signal);
}

function probeClaude(operator, mode, credits) {
  const subject = { mode, candidate: false, consent: { credits } };
  return probe(operator.context, { subject, ...agreed }, never);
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
