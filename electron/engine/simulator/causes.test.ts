// Causes that Claude Code does not bring about by itself, from two requests to the simulator.
import { expect, test } from 'vitest';
import { explain } from '#shared/cache/explain.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { Scrubber } from '#shared/base/scrub.ts';
import { PromptTap } from '../trace/prompt-tap.ts';
import { Redactor } from '../trace/redactor.ts';
import { MessagesApi } from './messages.ts';
import { requestSchema } from './prompt.ts';

const said = (text) => ({ role: 'user', content: text });
const first = {
  model: 'claude-opus-5',
  cache_control: {},
  tools: [{ name: 'jam' }, { name: 'tea' }],
  messages: [said('Quince. '.repeat(500))],
};

test.for([
  ['tool_order', { tools: first.tools.toReversed() }],
  ['no_marks', { cache_control: null }],
  ['below_minimum', { messages: [said('Quince.')] }],
  ['beyond_lookback', { messages: [...first.messages, ...Array(20).fill(said('More.'))] }],
])('%s is named', ([cause, changed]) => {
  const ledger = new Ledger();
  const tap = new PromptTap(new Redactor(new Scrubber(), 'third_party'), {
    append: (fact) => ledger.add({ ...fact, at: 0 }),
  });
  const api = new MessagesApi(() => ({ text: 'OK' }));
  for (const body of [first, { ...first, ...changed }])
    tap.onServed(api.answer(requestSchema.parse(body)));
  const [previous, request] = ledger.requests;
  expect(request.usage.cache_read_input_tokens).toBe(0);
  expect(explain([request, previous], previous).map(({ diagnosis }) => diagnosis)).toEqual([
    { name: cause, evidence: 'prompts' },
  ]);
});
