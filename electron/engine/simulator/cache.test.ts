import { expect, test } from 'vitest';
import { MINUTE } from '#shared/base/time.ts';
import { cacheMinimumOf } from '#shared/cache/rules.ts';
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
    const parsed = requestSchema.parse(body);
    const { usage } = cache.serve(parsed, blocksOf(parsed), index * minutes * MINUTE);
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

test.for([
  ['At most 4', Array(5).fill(block(1, '5m'))],
  ['must not come after', [block(1, '5m'), block(1, '1h')]],
])('marks that break a rule are rejected: %s', ([message, content]) => {
  const api = new MessagesApi(() => ({ text: 'OK' }));
  expect(() => api.answer(requestSchema.parse(request(content)))).toThrow(message);
});

// The figures below are worked out by hand from the published rules, not taken from the simulator.

test.for([
  ['claude-opus-5', 512],
  ['claude-fable-5-1', 512],
  ['claude-sonnet-5-5', 512],
  ['claude-sonnet-5', 1024],
  ['claude-sonnet-4-5-20250929', 1024],
  ['claude-opus-4-8', 1024],
  ['claude-opus-4-7', 2048],
  ['claude-opus-4-5', 4096],
  ['claude-haiku-4-5', 4096],
])('%s caches from %i tokens on', ([model, least]) => {
  const sizes = [least - 1, least].map((tokens) => request([block(tokens, '5m')], { model }));
  expect(send(sizes)).toEqual(['0/0', `${least}/0`]);
});

/** Its JSON is 2,400 characters, and so 600 tokens. */
const tool = (letter) => ({ name: letter.repeat(2389), cache_control: {} });
const layered = request([block(800, '5m')], { tools: [tool('a')], system: [block(700, '5m')] });

test.for([
  ['nothing', {}, '0/2100'],
  ['the model', { model: 'claude-opus-5-5' }, '2100/0'],
  ['a tool', { tools: [tool('b')] }, '2100/0'],
  ['a deferred tool', { tools: [tool('a'), { name: 'later', defer_loading: true }] }, '0/2100'],
  ['the speed', { speed: 'fast' }, '1500/600'],
  ['the system prompt', { system: [block(700, '5m', 'b')] }, '1500/600'],
  ['thinking', { thinking: { type: 'adaptive' } }, '800/1300'],
  ['the effort', { output_config: { effort: 'low' } }, '800/1300'],
  ['the tool choice', { tool_choice: { type: 'any' } }, '800/1300'],
])('of 600 + 700 + 800 tokens, a change of %s gives %j', ([, change, counters]) => {
  expect(send([layered, { ...layered, ...change }])).toEqual(['2100/0', counters]);
});

test.for([
  ['at the top level', [], '800/1300'],
  [
    'by a message of the conversation',
    [{ role: 'system', content: [], output_config: { effort: 'low' } }],
    '0/2100',
  ],
])('whatever the model, an effort that changes %s gives %j', ([, more, counters]) => {
  const at = (effort) => ({
    ...layered,
    model: 'claude-opus-5-5',
    messages: [...layered.messages, ...more],
    output_config: { effort },
  });
  expect(send([at('low'), at('high')])).toEqual(['2100/0', counters]);
});

test.for([
  [512, 'opus-5 fable-5 mythos-5 sonnet-5-5 haiku-5-5'],
  [1024, 'sonnet-4-20250514 sonnet-4-5 sonnet-5 opus-4-20250514 opus-4-1 opus-4-8'],
  [2048, 'opus-4-7 mythos-preview 3-5-haiku-20241022'],
  [4096, 'opus-4-5-20251101 opus-4-6 haiku-4-5'],
])('the cache minimum is %i tokens for %s', ([minimum, models]) => {
  for (const model of models.split(' ')) expect(cacheMinimumOf(`claude-${model}`)).toBe(minimum);
});

test('an entry is written only at a mark, so an unmarked shared start is not read', () => {
  const ending = (letter) => request([block(600), block(10, '5m', letter)]);
  expect(send([ending('a'), ending('b')])).toEqual(['610/0', '610/0']);
});

test('a top-level mark moves with a growing conversation', () => {
  const upTo = (count) =>
    request([block(600), block(30), block(40)].slice(0, count), { cache_control: {} });
  expect(send([1, 2, 3].map(upTo))).toEqual(['600/0', '30/600', '40/630']);
});

test('after five minutes, only the part with a one-hour mark is left', () => {
  const mixed = request([block(600, '1h'), block(50, '5m')]);
  expect(send([mixed, mixed], 6)).toEqual(['650/0', '50/600']);
});

test('a picture counts by its kind and not by its file, and another picture is another prompt', () => {
  const showing = (data) =>
    request([{ type: 'image', source: { type: 'base64', data }, cache_control: {} }]);
  const [first, again, other] = ['a', 'a', 'b'].map((letter) => showing(letter.repeat(1e6)));
  expect(send([first, again, other])).toEqual(['1512/0', '0/1512', '1512/0']);
});
