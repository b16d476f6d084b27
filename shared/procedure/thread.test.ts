import { expect, test } from 'vitest';
import { ownThread } from '#fixtures/threads.ts';
import { shortThreadWarning } from '../cache/minimum.ts';
import { INVOICE_THREAD } from './invoice-thread.ts';
import { parseThread } from './thread-file.ts';
import { threadCharacters } from './thread.ts';

const thread = ownThread(1);
const [question, answer] = thread.history;
const parse = (changed) => parseThread(JSON.stringify({ ...thread, ...changed }));

test('the built-in thread clears every cache minimum, mostly with its history', () => {
  const whole = threadCharacters(INVOICE_THREAD);
  expect(shortThreadWarning(whole)).toBeNull();
  expect(threadCharacters({ ...INVOICE_THREAD, system: '' })).toBeGreaterThan(whole / 2);
  expect(INVOICE_THREAD.system + INVOICE_THREAD.prompt).not.toContain('1042');
});

test('a history may use the Messages API’s "content", and roles in any case', () => {
  const history = thread.history.map(({ role, text }) => ({
    role: role.toUpperCase(),
    content: text,
  }));
  expect(parse({ history })).toEqual(thread);
});

test.for([
  [{ system: undefined }, 'system: is missing'],
  [{ expected: ' ' }, 'expected: must not be empty'],
  [{ prompt: '/clear' }, 'prompt: must not start with "/"'],
  [{ system: [{ type: 'text', text: 'a' }] }, 'system: must be one string'],
  [{ history: [] }, 'history: needs at least one'],
  [{ history: [question] }, 'history: must end with an assistant message'],
  [{ history: [question, question] }, 'history[1].role: roles must alternate'],
  [{ history: [{ role: 'user' }, answer] }, 'history[0].text: is missing'],
  [{ history: [question, { role: 'tool', text: 'a' }] }, 'history[1].role: '],
])('fault %# names its field', ([changed, message]) => {
  expect(() => parse(changed)).toThrow(`The thread file: ${message}`);
});
