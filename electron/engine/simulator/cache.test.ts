import { expect, test } from 'vitest';
import { MINUTE } from '#shared/text.ts';
import { PromptCache } from './cache.ts';
import { MessagesApi } from './messages.ts';
import { blocksOf, requestSchema } from './prompt.ts';

/** A block of that many tokens. */
const block = (tokens, ttl, letter = 'a') => ({
  type: 'text',
  text: letter.repeat(tokens * 4),
  cache_control: ttl && { type: 'ephemeral', ttl },
});
const request = (content, rest) => ({
  model: 'claude-opus-5',
  messages: [{ role: 'user', content }],
  ...rest,
});

/** Sends the requests `minutes` apart, and gives each one's "written/read". */
function send(requests, minutes = 0) {
  const cache = new PromptCache();
  return requests.map((body, index) => {
    const blocks = blocksOf(requestSchema.parse(body));
    const { usage } = cache.serve(body.model, blocks, index * minutes * MINUTE);
    return `${usage.cache_creation_input_tokens}/${usage.cache_read_input_tokens}`;
  });
}

const marked = request([block(600, '5m')]);

test('a prefix is written at its mark, and read by the same prefix only', () => {
  const other = request([block(600, '5m', 'b')]);
  expect(send([marked, marked, other, request([block(600)])])).toEqual([
    '600/0',
    '0/600',
    '600/0',
    '0/0',
  ]);
});

test('the minimum depends on the model', () => {
  const haiku = { ...marked, model: 'claude-haiku-4-5' };
  expect(send([request([block(511, '1h')]), haiku])).toEqual(['0/0', '0/0']);
});

test('the model and thinking settings are part of the match, and the billing header is not', () => {
  const billing = (text) => ({ ...marked, system: `x-anthropic-billing-header: ${text}` });
  const thinking = { ...marked, thinking: { type: 'enabled' } };
  const newer = { ...marked, model: 'claude-opus-5-1' };
  expect(send([billing(1), billing(2), thinking, newer])).toEqual([
    '600/0',
    '0/600',
    '600/0',
    '600/0',
  ]);
});

test('a hit renews an entry, which otherwise runs out', () => {
  expect(send([marked, marked, marked], 4)).toEqual(['600/0', '0/600', '0/600']);
  expect(send([marked, marked], 6)).toEqual(['600/0', '600/0']);
});

test.for([
  [19, '19/600'],
  [20, '620/0'],
])('a mark %i blocks on gives %s', ([distance, counters]) => {
  const later = request([block(600), ...Array(distance - 1).fill(block(1)), block(1, '5m')]);
  expect(send([marked, later])[1]).toBe(counters);
});

test('string content is one text block', () => {
  const second = (content) => ({
    ...marked,
    messages: [
      { role: 'user', content },
      { role: 'assistant', content: [block(1, '5m')] },
    ],
  });
  expect(send([second(block(600).text), second([block(600)])])).toEqual(['601/0', '0/601']);
});

test('five marks, or a body that is no request, are rejected', () => {
  const api = new MessagesApi(() => 'OK');
  const bodies = [JSON.stringify(request(Array(5).fill(block(1, '5m')))), '{}', '{'];
  expect(bodies.map((body) => api.respond(body))).toEqual([null, null, null]);
});
