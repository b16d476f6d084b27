import { expect, test } from 'vitest';
import { usage } from '#fixtures/messages.ts';
import { conversationOf } from '#fixtures/runs.ts';
import { describeObjection } from './describe.ts';
import { followUpOf } from './fixes.ts';
import { mend } from './mend.ts';
import { describeLineChanges, publishable } from './missing-lines.ts';
import { ClientFault } from './search.ts';
import { isSameSetup, measure } from './trial.ts';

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
  [{ ...passing, findings: [{ cause: 'caching_off', requests: [1] }] }, 'It turned caching off.'],
])('a pass counts only if it is the same conversation: %#', ([trial, objection]) => {
  expect(describeObjection(measure(trial), measure(baseline), 'terminal')).toBe(objection);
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

const trialOf = (report, fields = {}) => ({
  release: null,
  changes: [],
  ...measure(report),
  adapter: '0.76.0',
  ...fields,
});

test('a release that mends it once the model is named is offered for a bisect', () => {
  const otherModel = trialOf(passing, { release: '0.117.1', models: ['claude-haiku-4-5'] });
  const sameModel = trialOf(passing, { release: '0.117.1', changes: [{}] });
  const offer = (code, ...trials) =>
    followUpOf({
      kind: 'mend',
      releases: [],
      conclusion: { code },
      trials: [trialOf(baseline), ...trials],
    });
  expect(offer('unmended', otherModel)).toEqual({ kind: 'mend', releases: ['latest'] });
  expect(offer('passes', otherModel, sameModel)).toEqual({
    kind: 'bisect',
    releases: ['0.117.1', '0.76.0'],
  });
});

test('a fix stands although the client then cannot run on another release', async () => {
  const remedy = { type: 'variable', name: 'A', value: '1' };
  const findings = [{ kind: 'miss', fails: true, changes: [remedy] }];
  const trials = [];
  async function run(setup) {
    if (setup.release) throw new ClientFault();
    if (!trials.some((trial) => isSameSetup(trial, setup)))
      trials.push(
        setup.changes.length > 0
          ? trialOf(passing, setup)
          : trialOf(baseline, { ...setup, findings }),
      );
    return trials.find((trial) => isSameSetup(trial, setup));
  }
  const conclusion = await mend({ trials, run }, { asked: [], installed: ['0.77.0'] });
  expect(trials[conclusion.best].changes).toEqual([remedy]);
});
