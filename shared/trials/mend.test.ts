import { expect, test } from 'vitest';
import { usage } from '#fixtures/messages.ts';
import { conversationOf } from '#fixtures/runs.ts';
import { bisectOffer } from './describe-mend.ts';
import { objectionTo } from './mend.ts';
import { describeLineChanges, publishable } from './missing-lines.ts';

const baseline = conversationOf([usage(2, 5000, 0), usage(2, 5000, 100), usage(2, 5100, 100)]);
const passing = conversationOf([usage(2, 5000, 0), usage(2, 100, 5000), usage(2, 100, 5100)]);

test.for([
  [passing, null],
  [
    {
      ...passing,
      model_requests: passing.model_requests.map((one) => ({ ...one, model: 'claude-haiku-4-5' })),
    },
    'It answered with claude-haiku-4-5, and not claude-opus-5.',
  ],
  [
    conversationOf([usage(2, 5000, 0), usage(2, 100, 5000)]),
    'It judged 1 request, and the baseline 2.',
  ],
  [{ ...passing, findings: [{ cause: 'caching_off' }] }, 'It turned caching off.'],
])('a pass counts only if it is the same conversation: %#', ([trial, objection]) => {
  expect(objectionTo(trial, baseline)).toBe(objection);
});

test('a line is published without anything of the user’s own', () => {
  const files = [{ path: '/srv/CLAUDE.md', content: 'Secret' }, { path: '/srv/b.md' }];
  expect(publishable({ type: 'instructions', files, names: ['mine'] }, String)).toEqual({
    type: 'instructions',
    files: [{ path: '<path>', content: '<content>' }],
    names: ['<names>'],
  });
  expect(
    publishable(
      { type: 'environment', snapshot: { workingDirectory: '/srv', platform: 'linux' } },
      String,
    ).snapshot,
  ).toEqual({ workingDirectory: '<workingDirectory>', platform: 'linux' });
});

test('two releases are compared by their lines’ types and fields', () => {
  const lines = (...attachments) =>
    attachments.map((attachment) => ({ place: 'first_question', attachment }));
  expect(
    describeLineChanges(
      lines({ type: 'a' }, { type: 'b' }),
      lines({ type: 'b', text: '' }, { type: 'c' }),
    ),
  ).toBe('new: c; gone: a; with other fields: b');
});

test('a release that mends it once the model is named is offered for a bisect', () => {
  const trial = (changes, objection) => ({
    release: '0.117.1',
    verdict: 'passed',
    changes,
    objection,
  });
  const offer = (...trials) => bisectOffer({ trials, before: { adapter: '0.76.0' } });
  expect(offer(trial([], 'Another model'))).toBeNull();
  expect(offer(trial([], 'Another model'), trial([{}], null))).toEqual(['0.117.1', '0.76.0']);
});
