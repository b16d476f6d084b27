import { expect, test } from 'vitest';
import { usage } from '#fixtures/messages.ts';
import { conversationOf } from '#fixtures/runs.ts';
import { renderMarkdown } from '../document/markdown.ts';
import { describeObjection } from './describe.ts';
import { searchDocument } from './document.ts';
import { followUpOf } from './fixes.ts';
import { mend } from './mend.ts';
import { describeLineChanges, publishable } from './missing-lines.ts';
import { ClientFault } from './search.ts';
import { sideEffectsOf } from './side-effects.ts';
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
    'The model was claude-haiku-4-5, not claude-opus-5.',
  ],
  [
    conversationOf([usage(2, 5000, 0), usage(2, 100, 5000)]),
    'It had 1 follow-up request to check, but the unchanged client had 2.',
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
  ).toBe('new lines: c; lines that are gone: a; lines with different fields: b');
});

const trialOf = (report, fields = {}) => ({
  release: null,
  changes: [],
  ...measure(report),
  adapter: '0.76.0',
  route: 'acp',
  ...fields,
});

test('a release that mends it is offered for a bisect, whatever its default model is', () => {
  const upgraded = trialOf(passing, { release: '0.117.1', models: ['claude-haiku-4-5'] });
  const trials = [trialOf(baseline), upgraded];
  expect(
    followUpOf({ kind: 'mend', releases: [], conclusion: { code: 'passes' }, trials }),
  ).toEqual({
    kind: 'bisect',
    releases: ['0.117.1', '0.76.0'],
  });
  expect(sideEffectsOf(upgraded, trials[0])).toEqual([
    expect.stringContaining('ran on claude-haiku-4-5 instead of claude-opus-5'),
  ]);
});

const variable = (name) => ({ type: 'variable', name, value: '1' });
const missMendedBy = (...changes) => ({ kind: 'miss', fails: true, changes });
const TITLE = { type: 'option', name: 'options.title', value: 'Untitled' };
const NO_RELEASES = { asked: [], installed: [] };

/** Runs a mend in which `outcomeOf` gives each trial's report and the fields that differ from it. */
async function mendWith(outcomeOf, releases = NO_RELEASES) {
  const trials = [];
  const notes = [];
  async function run(setup, { note }) {
    if (!trials.some((trial) => isSameSetup(trial, setup))) {
      const [report, fields] = outcomeOf(setup, trials.length);
      trials.push(trialOf(report, { missing_lines: [], ...setup, ...fields }));
      notes.push(note);
    }
    return trials.find((trial) => isSameSetup(trial, setup));
  }
  const conclusion = await mend({ trials, run }, releases);
  const search = { kind: 'mend', releases: releases.asked, trials, conclusion };
  const result = { search, misses: [], not_tried: [], untried_events: [], command: null };
  return { ...search, notes, text: renderMarkdown(searchDocument(result, 'export')) };
}

test('three faults and a title take four runs, the last of which repeats the fix', async () => {
  const title = { kind: 'unasked', fails: false, changes: [TITLE] };
  const findings = [...['A', 'B', 'C'].map((name) => missMendedBy(variable(name))), title];
  const { conclusion, trials, notes } = await mendWith(({ changes }) => {
    if (changes.length === 0) return [baseline, { findings }];
    return [passing, changes.length === 3 ? { findings: [title], background_tokens: 800 } : {}];
  });
  expect(conclusion).toEqual({ code: 'passes', best: 2, tidied: 3 });
  expect(trials.map(({ changes }) => changes.length)).toEqual([0, 0, 3, 4]);
  expect(notes).toEqual([1, 2, 3, 4].map((number) => `trial ${number} of 4`));
});

test('one remedy that serves two findings is the only one tried', async () => {
  const findings = [missMendedBy(variable('A'), variable('B')), missMendedBy(variable('B'))];
  const { trials, conclusion } = await mendWith(({ changes }) =>
    changes.length > 0 ? [passing] : [baseline, { findings }],
  );
  expect(trials[conclusion.best].changes).toEqual([variable('B')]);
});

test('a pass that does not repeat is not claimed', async () => {
  const findings = [missMendedBy(variable('A'))];
  const { conclusion, text } = await mendWith((_, count) =>
    count === 2 ? [passing] : [baseline, { findings }],
  );
  expect(conclusion).toEqual({ code: 'unmended', partial: null, tidied: null });
  expect(text).toContain('It passed once, but not when it was repeated.');
});

test('a fix for most of the loss is handed over as partial, with the scenario’s variables', async () => {
  const findings = [
    missMendedBy(variable('A')),
    missMendedBy({ type: 'release', version: '0.77.0' }),
  ];
  const variables = ['MAX_THINKING_TOKENS=0', 'SECRET'];
  const search = await mendWith(({ changes }) => [
    baseline,
    changes.length > 0 ? { findings: findings.slice(1), lost_tokens: 60, variables } : { findings },
  ]);
  expect([search.conclusion, search.trials.length]).toEqual([
    { code: 'unmended', partial: 2, tidied: null },
    4,
  ]);
  expect(search.text).toMatch(
    /A partial fix was found[^]*99\.3% less[^]*export MAX_THINKING_TOKENS=0\nexport A=1[^]*Also set SECRET/,
  );
  expect(followUpOf(search)).toEqual({ kind: 'mend', releases: ['0.77.0'] });
});

test('a remedy that restores caching is partial, and the release that it uncovers is offered', async () => {
  const off = {
    findings: [missMendedBy(variable('A'))],
    lost_tokens: null,
    uncached_tokens: 12_000,
  };
  const on = { findings: [missMendedBy({ type: 'release', version: '0.77.0' })], lost_tokens: 900 };
  const search = await mendWith(({ changes }) => [baseline, changes.length > 0 ? on : off]);
  expect([search.conclusion.partial, followUpOf(search).releases]).toEqual([2, ['0.77.0']]);
});

test('a model that the scenario was given is handed over with a word on whose model it changes', () => {
  const trial = trialOf(passing, { variables: ['ANTHROPIC_MODEL=claude-sonnet-5'] });
  expect(sideEffectsOf(trial, trial)).toEqual([
    expect.stringContaining('every user who chose a different one'),
  ]);
});

test('an upgrade that a finding names is offered, where nothing else can be tried', async () => {
  const findings = [missMendedBy({ type: 'release', version: '0.77.0' })];
  const { trials, text } = await mendWith(() => [baseline, { findings }]);
  expect([trials.length, text.split('\n')[0]]).toEqual([
    1,
    '## ACP Qualify: An upgrade may fix this',
  ]);
});

test('an upgrade leads, unless it only passes by ignoring a change', async () => {
  const findings = [missMendedBy(variable('A'))];
  const winnerWith = async (upgradeFindings) => {
    const { trials, conclusion } = await mendWith(
      ({ release, changes }) => {
        if (release) return [passing, { findings: upgradeFindings }];
        return changes.length > 0 ? [passing] : [baseline, { findings }];
      },
      { asked: ['0.77.0'], installed: [] },
    );
    return trials[conclusion.best].release;
  };
  expect(await winnerWith([])).toBe('0.77.0');
  expect(await winnerWith([{ kind: 'ignored', fails: false, changes: [] }])).toBeNull();
});

test('a fix stands although the client then cannot run on another release', async () => {
  const findings = [missMendedBy(variable('A'))];
  const { trials, conclusion } = await mendWith(
    ({ release, changes }) => {
      if (release) throw new ClientFault();
      return changes.length > 0 ? [passing] : [baseline, { findings }];
    },
    { asked: [], installed: [{ version: '0.77.0', claude_code: '2.1.270' }] },
  );
  expect(trials[conclusion.best].changes).toEqual([variable('A')]);
});
