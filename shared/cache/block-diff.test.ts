import { expect, test } from 'vitest';
import { diffTexts } from './block-diff.ts';

test.for([
  ['Done.', 'Done.\n', ['↵\n']],
  ['a b', 'a  b', ['·', '··']],
  ['call [id] ended', 'call [id] ended', ['(an identifier, which is not stored)', '(another)']],
])('the difference between %j and %j can be seen', ([a, b, changes]) => {
  const changed = diffTexts(a, b).filter(({ change }) => change !== 'same');
  expect(changed.map(({ text }) => text)).toEqual(changes);
});
