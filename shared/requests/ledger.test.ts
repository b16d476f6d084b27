import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Redactor } from '#engine/trace/redactor.ts';
import { Tap } from '#engine/trace/tap.ts';
import {
  GOOD,
  MODEL,
  claudeTurn,
  endTurn,
  messageDelta,
  messageStart,
  occupancy,
  sdk,
  usage,
} from '#fixtures/messages.ts';
import { ledgerOf } from '#fixtures/runs.ts';
import { LIMITS } from '../base/limits.ts';
import { Scrubber } from '../base/scrub.ts';
import { formatTotal, total } from '../trace/tokens.ts';
import { Ledger } from './ledger.ts';
import { isMainConversation } from './request.ts';

const assistant = (message, origin = {}) =>
  sdk({ type: 'assistant', ...origin, message: { id: 'msg_a', model: MODEL, ...message } });

test('a message id seen again updates its one entry, and erases nothing', () => {
  const { requests } = ledgerOf([
    messageStart({ ...GOOD.initial, cache_creation: { ephemeral_1h_input_tokens: 8891 } }),
    messageDelta(usage(3, null, undefined, 7)),
    assistant({ usage: { output_tokens: 1, cache_creation: null }, model: null }),
  ]);
  expect(requests.map((request) => request.usage)).toEqual([
    {
      model: MODEL,
      ...usage(3, 8891, 0, 7),
      cache_creation: { ephemeral_1h_input_tokens: 8891, ephemeral_5m_input_tokens: null },
      stop_reason: 'end_turn',
    },
  ]);
});

test.for([
  ['a subagent’s', assistant({ id: 'b', usage: GOOD.off }, { parent_tool_use_id: 'tool' })],
  ['a replayed', assistant({ id: 'b', usage: GOOD.off }, { isReplay: true })],
  ['a synthetic', assistant({ id: 'b', model: '<synthetic>', usage: usage(0, 0, 0, 0) })],
])('%s message is no request of the main conversation', ([, message]) => {
  const { requests } = ledgerOf([message, ...claudeTurn(GOOD.initial)]);
  expect(requests.filter(isMainConversation)).toMatchObject([{ usage: usage(2, 8891, 0, 7) }]);
});

test('history that is replayed before the first prompt is no request and no answer', () => {
  const trace = [];
  const tap = new Tap(0, new Redactor(new Scrubber(), 'console'), {
    append: (fact) => trace.push(fact),
  });
  tap.sent({ id: 1, method: 'session/load', params: { sessionId: 'native' } });
  for (const raw of claudeTurn(GOOD.initial).slice(0, -1)) tap.received(raw);
  tap.received({ id: 1, result: {} });
  const { requests, sessions } = Ledger.of(trace);
  expect([requests, sessions]).toMatchObject([
    [],
    [{ turns: [], history: [{ role: 'assistant', characters: 8 }] }],
  ]);
});

test('the runtime’s totals replace each other, and are never added to the requests', () => {
  const result = (cost) =>
    sdk({
      type: 'result',
      usage: usage(500, 8891, 0, 40),
      modelUsage: { 'claude-haiku-4-5': { inputTokens: 498 } },
      total_cost_usd: cost,
    });
  const { requests, sessions } = ledgerOf([...claudeTurn(GOOD.initial), result(0.1), result(0.2)]);
  expect(requests).toMatchObject([{ usage: usage(2, 8891, 0, 7) }]);
  expect(sessions[0].totals).toMatchObject({
    usage: { input_tokens: 500 },
    model_usage: { 'claude-haiku-4-5': { input_tokens: 498, output_tokens: null } },
    estimated_cost_usd: 0.2,
  });
});

test('occupancy and the draft response’s zeros never become what a request read', () => {
  const { requests, sessions } = ledgerOf([
    occupancy(9000),
    endTurn({ usage: { inputTokens: 0 } }),
  ]);
  expect(requests).toMatchObject([{ usage: { input_tokens: null }, read: null, cached: null }]);
  expect(sessions[0].turns[0].context).toEqual({ used: 9000, size: 200_000 });
});

test('a total says how much it covers', () => {
  const totals = [[], [null], [0], [5, null]].map((counts) => formatTotal(total(counts)));
  expect(totals).toEqual(['unreported', 'unreported', '0', '5 (1 of 2 reported)']);
});

test('a counter is a whole number that was sent, or else unreported', async () => {
  const value = fc.oneof(
    fc.nat(2 * LIMITS.counter),
    fc.constantFrom(0, -1, 1.5, '7', null, undefined),
    fc.jsonValue(),
  );
  await fc.assert(
    fc.property(value, value, (atStart, atEnd) => {
      const { requests } = ledgerOf([
        messageStart({ cache_read_input_tokens: atStart }),
        messageDelta({ cache_read_input_tokens: atEnd }),
      ]);
      const sent = [atEnd, atStart].find(
        (count) => Number.isInteger(count) && count >= 0 && count <= LIMITS.counter,
      );
      expect(requests[0].usage.cache_read_input_tokens).toBe(sent ?? null);
    }),
  );
});
