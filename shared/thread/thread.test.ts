import { expect, test } from 'vitest';
import { ownThread, requestBody } from '#fixtures/threads.ts';
import { DEFAULT_PROCEDURE } from '../procedure/options.ts';
import { describeSpend } from '../procedure/spend.ts';
import { INVOICE_THREAD } from './invoice-thread.ts';
import { shortThreadWarning } from './notices.ts';
import { parseThread } from './thread-file.ts';
import { outlineOf } from './thread.ts';

const thread = ownThread(1);
const [question, answer] = thread.history;
const parse = (changed) => parseThread(JSON.stringify({ ...thread, ...changed }));

test('the built-in thread clears every cache minimum, mostly with its history', () => {
  const whole = outlineOf(INVOICE_THREAD).characters;
  expect(shortThreadWarning(whole)).toBeNull();
  expect(outlineOf({ ...INVOICE_THREAD, system: '' }).characters).toBeGreaterThan(whole / 2);
  expect(INVOICE_THREAD.system + INVOICE_THREAD.prompt).not.toContain('1042');
});

test('a history may say "text" for "content", and roles in any case', () => {
  const history = thread.history.map(({ role, content }) => ({
    role: role.toUpperCase(),
    text: content,
  }));
  expect(parse({ history })).toEqual(thread);
});

const call = (id) => ({ type: 'tool_use', id, name: 'shelf', input: {} });
const result = (id) => ({ type: 'tool_result', tool_use_id: id, content: 'Jam' });

test('a request body keeps its blocks, tools and options, and names the rest', () => {
  const body = requestBody();
  const parsed = parseThread(
    JSON.stringify({ ...body, temperature: 0, mcpServers: {}, options: { cwd: '/' } }),
  );
  expect(parsed).toMatchObject({
    history: body.messages.slice(0, -1),
    expected: null,
    model: body.model,
    tools: body.tools,
    options: { max_tokens: 2048, thinking: { type: 'adaptive' }, effort: 'low' },
    unapplied: ['temperature', 'mcpServers', 'options.cwd', 'cache_control'],
  });
  expect(describeSpend(DEFAULT_PROCEDURE, outlineOf(parsed))).toMatch(
    /plus 2 attached files .* at most 2,048 tokens of output, thinking included/,
  );
});

test('null stands for a field that was not set', () => {
  const messages = [{ role: 'user', content: [{ type: 'text', text: 'Jam?', citations: null }] }];
  const body = { messages, system: '', max_tokens: null, tools: null, temperature: null };
  expect(parseThread(JSON.stringify(body))).toEqual({
    system: '',
    history: [],
    prompt: 'Jam?',
    expected: null,
  });
});

test('a body’s last user messages are one prompt, and a prefill or a tool’s name is not taken up', () => {
  const body = {
    type: 'request',
    system: 'x-anthropic-billing-header: a;\nKeep jam.',
    tools: [{ name: 'payroll' }],
    messages: [
      question,
      answer,
      { role: 'user', text: 'A' },
      { role: 'user', text: 'B' },
      { role: 'assistant', text: '{' },
    ],
  };
  expect(parseThread(JSON.stringify(body))).toEqual({
    system: 'Keep jam.',
    history: [question, answer],
    prompt: ['A', 'B'].map((text) => ({ type: 'text', text })),
    expected: null,
    unapplied: [
      '1 message after the last question',
      'type',
      'tools[0], which has no input schema',
      'the billing header in system',
    ],
  });
  const messages = [
    question,
    { role: 'assistant', content: [call('a')] },
    { role: 'user', content: [result('a')] },
  ];
  expect(() => parseThread(JSON.stringify({ messages }))).toThrow('must end with a user message');
});

test('a session file is read by line type and parent chain, parallel results included', () => {
  const user = (uuid, parentUuid, content, more) => ({
    type: 'user',
    uuid,
    parentUuid,
    message: { content },
    ...more,
  });
  const model = (uuid, parentUuid, id, block) => ({
    type: 'assistant',
    uuid,
    parentUuid,
    message: { id, content: [block] },
  });
  const lines = [
    { type: 'summary' },
    user('a', null, 'Look'),
    { type: 'api-request-blob', message: { role: 'user', content: 'Look' } },
    model('abandoned', 'a', 'm0', { type: 'text', text: 'No' }),
    model('b', 'a', 'm1', call('one')),
    model('c', 'b', 'm1', call('two')),
    user('d', 'b', [result('one')]),
    user('e', 'c', [result('two')]),
    model('f', 'e', 'm2', { type: 'text', text: 'Seen' }),
    user('g', 'f', 'What?'),
    model('h', 'g', 'm3', { type: 'text', text: 'Jam' }),
    user('i', 'h', '<command-name>/exit</command-name>'),
    user('j', null, 'A subagent', { isSidechain: true }),
  ];
  expect(parseThread(lines.map((line) => JSON.stringify(line)).join('\r\n'))).toEqual({
    system: '',
    history: [
      { role: 'user', content: 'Look' },
      { role: 'assistant', content: [call('one'), call('two')] },
      { role: 'user', content: [result('one')] },
      { role: 'user', content: [result('two')] },
      { role: 'assistant', content: 'Seen' },
    ],
    prompt: 'What?',
    expected: 'Jam',
    unapplied: [
      '2 lines from subagents, other branches or before a compaction',
      '1 message after the last question',
    ],
  });
});

test.for([
  [{ system: undefined }, 'system: is missing'],
  [{ expected: ' ' }, 'expected: must not be empty'],
  [{ prompt: '/clear' }, 'prompt: must not start with "/"'],
  [{ system: [result('a')] }, 'system: can hold only text'],
  [{ options: { maxTurns: 9 } }, 'options.maxTurns: is not allowed, because it could bypass'],
  [{ fallbackModel: 'opus' }, 'fallbackModel: is not allowed, because it could bypass'],
  [
    { options: { env: { CLAUDE_CODE_MAX_RETRIES: 9 } } },
    'options.env.CLAUDE_CODE_MAX_RETRIES: is not allowed, because it could bypass',
  ],
  [
    { options: { env: { ANTHROPIC_API_KEY: 'a' } } },
    'options.env.ANTHROPIC_API_KEY: is not allowed: a thread can only',
  ],
  [
    { options: { env: { NODE_OPTIONS: 'a' } } },
    'options.env.NODE_OPTIONS: is not allowed: a thread can only',
  ],
  [{ effort: 'low', options: { effort: 'max' } }, 'effort: is given twice'],
  [
    { history: [question, { role: 'assistant', content: [call('a')] }] },
    'message 2: has a tool call with no result',
  ],
  [
    { history: [{ role: 'user', content: [result('a')] }, answer] },
    'message 1: has a tool result with no matching tool call',
  ],
  [
    {
      history: Array(25_001)
        .fill([
          { role: 'user', text: 'a' },
          { role: 'assistant', text: 'b' },
        ])
        .flat(),
    },
    'history[50000].text: exceeds the limit',
  ],
  [{ history: [] }, 'history: needs at least one'],
  [{ history: [question] }, 'history: must end with an assistant message'],
  [{ history: [question, question] }, 'history[1].role: roles must alternate'],
  [{ history: [{ role: 'user' }, answer] }, 'history[0].text: is missing'],
  [{ history: [question, { role: 'tool', text: 'a' }] }, 'history[1].role: '],
])('fault %# names its field', ([changed, message]) => {
  expect(() => parse(changed)).toThrow(`The thread file: ${message}`);
});
