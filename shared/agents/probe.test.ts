import { expect, test } from 'vitest';
import { claudeTurn, endTurn, messageStart, occupancy, usage } from '#fixtures/messages.ts';
import { START, sessionOf } from '#fixtures/runs.ts';
import { agentTable } from './describe.ts';
import { agentReport } from './probe.ts';

function probed(turns, declared = {}) {
  return agentReport({
    descriptor: { name: 'agent', command: 'agent', args: [], ...declared },
    built_in: false,
    probe: { at: START, rehearsal: false, session: sessionOf(...turns), stop: null },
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
  ['unknown', 'not added', [[drafted(100, 20)], [drafted(225, 22)]]],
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
