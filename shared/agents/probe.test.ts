import { expect, test } from 'vitest';
import { claudeTurn, endTurn, messageStart, occupancy, update, usage } from '#fixtures/messages.ts';
import { START, traceOf } from '#fixtures/runs.ts';
import { agentTable, probeLines } from './describe.ts';
import { exportAgents } from './export.ts';
import { agentReport } from './probe.ts';

function probed(turns, declared = {}) {
  return agentReport({
    descriptor: { name: 'agent', command: 'agent', args: [], ...declared },
    built_in: false,
    probe: { record: { started_at: START, options: { mode: 'live' } }, trace: traceOf(turns) },
  });
}

const codes = ({ warnings }) => warnings.map(({ code }) => code);
const silent = [occupancy(900, { cost: { amount: 0.02, currency: 'USD' } }), endTurn()];
const drafted = (inputTokens, outputTokens) => endTurn({ usage: { inputTokens, outputTokens } });

test.for([
  ['claude_sdk', claudeTurn(usage(10, null, 0))],
  [
    'prompt_response',
    [endTurn({ usage: { inputTokens: 10, cachedReadTokens: 0, outputTokens: 7 } })],
  ],
  ['meta_quota', [endTurn({ _meta: { quota: { token_count: usage(10, null, 0, 7) } } })]],
  [
    'usage_update',
    [occupancy(17, { input_tokens: 10, cacheReadTokens: 0, outputTokens: 7 }), endTurn()],
  ],
])('%s keeps a reported 0, and leaves a missing counter unreported', ([source, turn]) => {
  const { turns, descriptor } = probed([turn]);
  expect(turns[0]).toMatchObject({ source, tokens: usage(10, null, 0, 7) });
  expect(descriptor.reportsTokenUsage).toBe(true);
});

test('occupancy and cost are no tokens, and silence is neither false nor 0', () => {
  const report = probed([silent, silent]);
  expect(report.turns[1]).toMatchObject({
    tokens: null,
    context: { used: 900 },
    cost: { amount: 0.02 },
  });
  expect(report.descriptor).not.toHaveProperty('reportsTokenUsage');
  expect(agentTable([report]).rows[0].join(', ')).toBe(
    'agent, unknown, 0 of 2, unreported, yes, unreported, unreported, unreported',
  );
});

test('the zeros that the adapter makes up are not believed', () => {
  const cancelled = endTurn({ stopReason: 'cancelled', usage: { inputTokens: 0 } });
  const { turns } = probed([[messageStart(undefined), drafted(0, 0)], [cancelled]]);
  expect(turns.map(({ tokens }) => tokens)).toEqual([null, null]);
});

test.for([
  ['per_turn', '210', [[drafted(100, 20)], [drafted(110, 2)]]],
  ['running_total', '225', [[drafted(100, 20)], [occupancy(127), drafted(225, 22)]]],
  ['unknown', 'not summed', [[drafted(100, 20)], [drafted(225, 22)]]],
  ['unknown', '100 (1 of 2 reported)', [[drafted(100, 20)], silent]],
])('figures whose scope is %s give the total %j', ([scope, input, turns]) => {
  const report = probed(turns);
  expect([report.scope, agentTable([report]).rows[0][5]]).toEqual([scope, input]);
});

test.for([
  [false, claudeTurn(usage(1, 2, 3))],
  [true, silent],
])('a declared %s that the turns contradict is flagged, and kept', ([reportsTokenUsage, turn]) => {
  const report = probed([turn], { reportsTokenUsage });
  expect(report.descriptor.reportsTokenUsage).toBe(reportsTokenUsage);
  expect(codes(report)).toEqual(['declaration_contradicted']);
});

const call = (fields) =>
  update({
    sessionUpdate: 'agent_message_chunk',
    content: { type: 'text', text: '' },
    _meta: { usage: fields },
  });
const CALL = { promptTokens: 900, completionTokens: 30, cachedTokens: 600, totalTokens: 930 };
const CACHED = {
  inputTokens: 1000,
  outputTokens: 50,
  cachedReadTokens: 700,
  cachedWriteTokens: 200,
};

test.for([
  ['two model calls', [call(CALL), call(CALL), endTurn()], usage(600, null, 1200, 60), []],
  [
    'the response’s _meta',
    [endTurn({ _meta: { inputTokens: 1, usage: { ...CALL, cacheCreationTokens: 100 } } })],
    usage(200, 100, 600, 30),
    [],
  ],
  [
    'input with the cache',
    [endTurn({ usage: { ...CACHED, thoughtTokens: 9, totalTokens: 1050 } })],
    usage(100, 200, 700, 50),
    [],
  ],
  [
    'input without it',
    [endTurn({ usage: { ...CACHED, totalTokens: 1950 } })],
    usage(1000, 200, 700, 50),
    [],
  ],
  ['no total', [endTurn({ usage: CACHED })], usage(1000, 200, 700, 50), ['input_unsettled']],
  [
    'bad counters',
    [endTurn({ usage: { inputTokens: -5, cachedTokens: '3', outputTokens: 2 } })],
    usage(null, null, null, 2),
    ['counter_invalid'],
  ],
])('%s: each token is counted once', ([, turn, tokens, warnings]) => {
  const report = probed([turn]);
  expect(report.turns[0].tokens).toEqual(tokens);
  expect(codes(report)).toEqual(['scope_unknown', ...warnings]);
});

test('an answer with only zeros keeps them, warns, and proves nothing', () => {
  const report = probed([[drafted(0, 0)], [drafted(0, 0)]]);
  expect(report.turns[0].tokens).toEqual(usage(0, null, null, 0));
  expect(report.descriptor).not.toHaveProperty('reportsTokenUsage');
  expect(codes(report)).toEqual(['all_zeros']);
});

test('a total alone is shown as a total, and a cost as the session’s', () => {
  const report = probed([[silent[0], endTurn({ usage: { totalTokens: 1234 } })]]);
  expect(report.turns[0]).toMatchObject({
    total_tokens: 1234,
    tokens: usage(null, null, null, null),
  });
  expect(probeLines(report).join('\n')).toMatch(/a total of 1,234 tokens[^]*session so far: 0.02/);
});

test.for([
  [['env', 'GEMINI_KEY=sesame', 'agent']],
  [['--key=sesame']],
  [['--header', 'x-api-key: sesame']],
  [['--header=X-Team: open sesame']],
  [['-c', 'A=sesame agent --token sesame -H "X-Team: sesame"']],
  [['-c', 'cd x; A="open sesame" agent --token sesame -H "X-Team: sesame"']],
])('the secret in %j is in no export', ([args]) => {
  expect(exportAgents([probed([], { args })], 'md').text).not.toContain('sesame');
});
