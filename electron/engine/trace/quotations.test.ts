import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Scrubber } from '#shared/base/scrub.ts';
import { buildReport } from '#shared/report/build.ts';
import { outcome } from '#shared/report/describe.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { conversationOptionsSchema } from '#shared/run/options.ts';
import { MessagesApi } from '../simulator/messages.ts';
import { requestSchema } from '../simulator/prompt.ts';
import { watchResponder } from '../sources/watch/responder.ts';
import { PromptTap } from './prompt-tap.ts';
import { Answers } from './quotations.ts';
import { commonRecord } from './recorder.ts';
import { Redactor } from './redactor.ts';

const QUESTIONS = [
  'Where is the crème fraîche?',
  'Is the "quince" jam\nstill good?',
  'Name a fruit.',
  '请修复 README 里面的所有错误',
];

/** A client of the simulator, with no Claude Code in between. */
function rehearsal() {
  const ledger = new Ledger();
  const sink = { append: (fact) => ledger.add({ ...fact, at: 0 }) };
  const tap = new PromptTap(new Redactor(new Scrubber(), 'third_party'), sink);
  const api = new MessagesApi(watchResponder([]));
  const histories = {};
  return {
    ask(session, question, instructions = '') {
      const messages = (histories[session] ??= []);
      messages.push({ role: 'user', content: question });
      const exchange = api.answer(
        requestSchema.parse({
          model: 'claude-opus-5',
          stream: true,
          metadata: { user_id: `session_${session}` },
          cache_control: {},
          system: `${'Mind the pantry. '.repeat(200)}${instructions}`,
          messages,
        }),
      );
      tap.onServed(exchange);
      const { text } = exchange.message.content.at(-1);
      messages.push({ role: 'assistant', content: text });
      return text;
    },
    report() {
      const begun = commonRecord({});
      const options = conversationOptionsSchema.parse({ mode: 'rehearsal' });
      return buildReport(
        { ...begun, kind: 'watch', options, ended_at: begun.started_at },
        ledger,
        [],
      );
    },
  };
}

const textBlock = (text) => ({ type: 'text', text });

const ESCAPES = [
  (text) => text,
  (text) => JSON.stringify(text),
  (text) => JSON.stringify(JSON.stringify(text)).replaceAll('è', '\\u00e8'),
  (text) => text.replaceAll('"', '&quot;').toUpperCase(),
];

const pasteArbitrary = fc.record({
  questions: fc.shuffledSubarray(QUESTIONS, { minLength: 2 }),
  roles: fc.constantFrom(['User'], ['Assistant'], ['User', 'Assistant']),
  order: fc.array(fc.nat(), { maxLength: 8 }),
  escape: fc.constantFrom(...ESCAPES),
  // The least that is kept holds a label and the first words after it.
  cut: fc.option(fc.integer({ min: 30, max: 200 }), { nil: undefined }),
  place: fc.constantFrom(
    'before the question',
    'after the question',
    'in the system prompt',
    'as context',
  ),
});

test('a history that is pasted into a new session, in whatever form, never passes', async () => {
  await fc.assert(
    fc.property(pasteArbitrary, ({ questions, roles, order, escape, cut, place }) => {
      const client = rehearsal();
      const said = questions.flatMap((question) => [
        ['User', question],
        ['Assistant', client.ask('first', question)],
      ]);
      const lines = said
        .map(([role, text], at) => ({ role, text, rank: order[at] ?? 0 }))
        .filter(({ role }) => roles.includes(role))
        .sort((a, b) => a.rank - b.rank)
        .map(({ role, text }) => `${role}: ${text}`);
      const paste = escape(lines.join('\n').slice(0, cut));
      if (place === 'in the system prompt') client.ask('second', 'And the tea?', paste);
      else if (place === 'as context')
        client.ask('second', [textBlock(`<system-reminder>${paste}`), textBlock('And the tea?')]);
      else if (place === 'after the question') client.ask('second', `And the tea?\n${paste}`);
      else client.ask('second', `${paste}\nAnd the tea?`);

      const { verdict, model_requests } = client.report();
      expect([verdict, model_requests.at(-1).continues]).toEqual(['failed', questions.length - 1]);
    }),
  );
});

const CODE = 'function weigh(jars) { return jars.reduce((sum, jar) => sum + jar.grams, 0); }';
const review = (file, rule) =>
  `Review the file ${file} as a careful engineer would, and mind ${rule}. Answer in one line.`;

test.for([
  ['another question', QUESTIONS[0], 'How long does tea keep?'],
  ['the same question', QUESTIONS[0], QUESTIONS[0]],
  ['the same template', review('jam.ts', 'its names'), review('marmalade.py', 'the tests')],
  ['a template with a longer number', review('part 1', 'it'), review('part 12', 'it')],
  [
    'the same filler',
    `Row 1. ${'Prune the pears. '.repeat(60)}`,
    `Row 2. ${'Prune the pears. '.repeat(5)}Now.`,
  ],
  ['a courtesy', 'Thank you', 'How long does tea keep? Thank you'],
  ['a like beginning', 'What is the capital of France?', 'Hello. What is the capital of Peru?'],
  ['the same code', `Explain this:\n${CODE}`, `Write tests for this:\n${CODE}\nUse vitest.`],
  ['a longer question', 'Say hello', 'Say hello in Portuguese'],
  ['a word that was a whole question', 'continue', 'Should the jam continue to boil?'],
])('a new session with %s passes, and the verdict names it', ([, first, later]) => {
  const client = rehearsal();
  client.ask('first', first);
  client.ask('first', QUESTIONS[1]);
  client.ask('second', later);
  const report = client.report();
  expect(report.verdict).toBe('passed');
  expect(report.model_requests.map((one) => one.unjudged_because)).toEqual([
    'first',
    null,
    'new_conversation',
  ]);
  expect(outcome(report)).toContain(
    'Request 3 began a new conversation, so it was not checked for a cache hit.',
  );
});

test('a preamble on every prompt is no quotation, wherever it stands', () => {
  const preamble = 'You are helping in a small pantry. Be brief.';
  const client = rehearsal();
  for (const question of QUESTIONS.slice(0, 2)) client.ask('first', `${preamble}\n${question}`);
  client.ask('second', `Good morning.\n${preamble}\nHow long does tea keep?`, 'Be kind.');
  expect(client.report().verdict).toBe('passed');
});

test('questions that were cut at their start are still a history', () => {
  const client = rehearsal();
  for (const question of QUESTIONS.slice(0, 2)) client.ask('first', question);
  client.ask(
    'second',
    `${QUESTIONS.slice(0, 2)
      .map((one) => `…${one.slice(-24)}`)
      .join('\n')}\nAnd tea?`,
  );
  expect(client.report().verdict).toBe('failed');
});

const ANSWER = 'The "quince" jam is\non the top shelf, behind the crème fraîche.';

test.for([
  ['plain', ANSWER, 'found'],
  ['JSON-escaped, twice', ESCAPES[2](ANSWER), 'found'],
  ['cut at its start', ANSWER.slice(-40), 'found'],
  ['cut at its end', `${ANSWER.slice(0, 36)}…`, 'found'],
  ['not there', 'The tea is on the top shelf.', undefined],
])('a real model’s answer that is %s', ([, text, found]) => {
  const answers = new Answers();
  answers.note('Where is the jam?', ANSWER, 'found');
  expect(answers.find(`${text}\nUser: And the tea?`)).toBe(found);
});
