import { expect, test } from 'vitest';
import { answerMatches, modelMatches } from './match.ts';

test.for([
  ['INV-1042', true],
  ['**INV-1042**.', true],
  ['The id is `inv‑1042`\n', true],
  ['_INV\\-1042_ (INV-1042)', true],
  ['INV-10420', false],
  ['XINV-1042', false],
  ['INV-1041 or INV-1042', false],
  ['', false],
])('the answer %j matches: %s', ([answer, matches]) => {
  expect(answerMatches(answer, 'INV-1042')).toBe(matches);
});

test('an own thread’s expected answer is text, not a pattern', () => {
  expect(answerMatches('It is c++ (fast).', 'C++ (fast)')).toBe(true);
  expect(answerMatches('abc', 'a.c')).toBe(false);
});

test.for([
  ['claude-opus-5', 'claude-opus-5[1m]', null, true],
  ['claude-opus-5-20260101', 'claude-opus-5', null, true],
  ['claude-opus-5', 'opus', 'claude-opus-5[1m]', true],
  ['claude-sonnet-5', 'default', 'claude-sonnet-5', true],
  ['claude-opus-5-1', 'claude-opus-5', null, false],
  ['claude-sonnet-5', 'opus', 'claude-opus-5', false],
  ['claude-sonnet-5', 'claude-opus-5', 'claude-sonnet-5', false],
])('%s answers for %s, resolved as %s: %s', ([answered, asked, resolved, matches]) => {
  expect(modelMatches(answered, asked, resolved)).toBe(matches);
});
