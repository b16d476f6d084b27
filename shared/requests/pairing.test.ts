import { expect, test } from 'vitest';
import { MODEL, messageStart, usage } from '#fixtures/messages.ts';
import { Ledger } from './ledger.ts';

/** The service counts 10 tokens for every 7 of the simulator's. */
const DENSITY = 10 / 7;

/** A main request, and subagents that leave together and are answered in reverse. */
function subagentsOf(sizes, { hasIndex = false } = {}) {
  const blocks = [2100, ...sizes].map((tokens, at) => ({
    type: 'block',
    block: { role: 'user', kind: 'text', tokens, digest: `${at}`, fingerprint: `${at}` },
  }));
  const request = (at, purpose) => ({
    type: 'request',
    connection: 0,
    session: 'one',
    purpose,
    model: MODEL,
    log_file: `file ${at}`,
    prompt: {
      marks: [],
      read_through: -1,
      cached_through: -1,
      chains: [{ after: null, added: [at] }],
    },
  });
  const response = (size, index) => [
    {
      type: 'response',
      connection: 0,
      replies: [],
      message: { id: `answer ${index + 1}`, model: MODEL, usage: usage(0, size * DENSITY, 0) },
    },
    ...(hasIndex
      ? [{ type: 'indexed', message: `answer ${index + 1}`, log_file: `file ${index + 1}` }]
      : []),
  ];
  const { requests } = Ledger.of([
    ...blocks,
    {
      type: 'sent',
      connection: 0,
      message: { id: 1, method: 'session/prompt', params: { sessionId: 'one' } },
    },
    request(0, 'prompt'),
    { type: 'received', connection: 0, message: messageStart(usage(0, 2100 * DENSITY, 0)) },
    ...sizes.map((_, index) => request(index + 1, 'subagent')),
    ...sizes.map(response).toReversed().flat(),
  ]);
  return requests.slice(1).map(({ message, is_doubtful }) => (is_doubtful ? 'doubtful' : message));
}

test('sizes are compared at the density of the main conversation', () => {
  expect(subagentsOf([7000, 4900, 3430])).toEqual(['answer 1', 'answer 2', 'answer 3']);
});

test('answers that fit two requests about as well leave both in doubt', () => {
  expect(subagentsOf([7000, 7350, 2100])).toEqual(['doubtful', 'doubtful', 'answer 3']);
});

test('Claude Code’s index leaves no doubt', () => {
  expect(subagentsOf([7000, 7000], { hasIndex: true })).toEqual(['answer 1', 'answer 2']);
});
