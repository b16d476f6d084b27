import { expect, test } from 'vitest';
import { Quotations } from './quotations.ts';

const [QUESTION, ANSWER] = [
  'Where is the jam?',
  'The "quince" jam is\non the top shelf, behind the crème fraîche.',
];
const HISTORY = `User: ${QUESTION}\nAssistant: ${ANSWER}`;

test.for([
  ['plain', HISTORY, 'found'],
  [
    'JSON-escaped, twice',
    JSON.stringify(JSON.stringify(HISTORY)).replaceAll('è', '\\u00e8'),
    'found',
  ],
  ['cut at its start', HISTORY.slice(-40), 'found'],
  ['cut at its end', `${HISTORY.slice(0, 50)}…`, 'found'],
  ['only the same question again', QUESTION, undefined],
])('a history that is %s', ([, text, found]) => {
  const quotations = new Quotations();
  quotations.note(QUESTION, ANSWER, 'found');
  expect(quotations.find(`${text}\nUser: And the tea?`)).toBe(found);
});
