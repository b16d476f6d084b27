import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { usage } from '#fixtures/messages.ts';
import { Ledger } from './ledger.ts';

const prompt = { marks: [], read_through: -1, cached_through: -1, chains: [] };

const exchangeArbitrary = fc.record({
  connection: fc.nat(1),
  purpose: fc.constantFrom('prompt', 'tool_result', 'subagent', 'title'),
  body: fc.constantFrom('logged', 'logged', 'lost'),
  shows: fc.shuffledSubarray(['response', 'stream']),
  stop_reason: fc.constantFrom('end_turn', 'tool_use'),
  isNewTurn: fc.boolean(),
});

function* eventsOf({ connection, purpose, body, shows, stop_reason, isNewTurn }, number) {
  const message = { id: `message-${number}`, stop_reason, usage: usage(2, 9, 0, 7) };
  const params = { sessionId: 'session' };
  if (isNewTurn)
    yield { type: 'sent', connection, message: { id: number, method: 'session/prompt', params } };
  const request =
    body === 'logged' ? { purpose, prompt } : { purpose: 'other', is_body_lost: true };
  yield { type: 'request', connection, session: 'session', ...request };
  for (const place of shows) {
    if (place === 'response') yield { type: 'response', connection, message, replies: [] };
    else if (purpose !== 'title') {
      const raw = {
        type: 'assistant',
        message,
        parent_tool_use_id: purpose === 'subagent' ? 'tool' : null,
      };
      const method = '_claude/sdkMessage';
      yield {
        type: 'received',
        connection,
        message: { method, params: { ...params, message: raw } },
      };
    }
  }
}

test('after every event, the running count is the length of the list', async () => {
  await fc.assert(
    fc.property(fc.array(exchangeArbitrary, { minLength: 1, size: 'medium' }), (exchanges) => {
      const ledger = new Ledger();
      for (const connection of [0, 1]) ledger.add({ type: 'opened', connection, at: 0 });
      for (const event of exchanges.flatMap((one, number) => [...eventsOf(one, number)])) {
        ledger.add({ ...event, at: 0 });
        expect(ledger.requestCount).toBe(ledger.requests.length);
      }
    }),
  );
});

test('a prompt waits until its request leaves, and a tool call until the next one does', () => {
  const ledger = new Ledger();
  const exchange = {
    connection: 0,
    purpose: 'prompt',
    body: 'logged',
    shows: ['stream'],
    stop_reason: 'tool_use',
  };
  ledger.add({ type: 'simulating', at: 0 });
  const states = [
    ...eventsOf({ ...exchange, isNewTurn: true }, 1),
    ...eventsOf({ ...exchange, stop_reason: 'end_turn' }, 2),
  ].map((event) => {
    ledger.add({ ...event, at: 0 });
    return [ledger.requestCount, ledger.waitingPrompts, ledger.running.isToolCalledOn(0)];
  });
  expect(states).toEqual([
    [0, 1, false],
    [1, 0, false],
    [1, 0, true],
    [2, 0, false],
    [2, 0, false],
  ]);
});

test('a tool call is seen in the log alone, and another adapter’s answer does not hide it', () => {
  const exchange = { purpose: 'prompt', body: 'logged', isNewTurn: true };
  const ledger = Ledger.of([
    ...eventsOf({ ...exchange, connection: 0, shows: ['log'], stop_reason: 'tool_use' }, 1),
    ...eventsOf({ ...exchange, connection: 1, shows: ['stream'], stop_reason: 'end_turn' }, 2),
  ]);
  expect([0, 1].map((connection) => ledger.running.isToolCalledOn(connection))).toEqual([
    true,
    false,
  ]);
});
