// Usage displays gain rows every month. None of them may change what the known meters say.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { START } from '#fixtures/runs.ts';
import { describeLeftOut, describePlanState } from './describe.ts';
import { planStateOf, readingOfEvent } from './from-runtime.ts';
import { parsePaste } from './paste.ts';

const now = new Date(START);
const parse = (text) => parsePaste(text, { now, zone: 'UTC' });
const RUNS = { seed: 20_210_112, numRuns: 200 };

const HEADED = [
  ['Plan usage limits'],
  ['Current session', 'Resets in 3 hr', '14% used'],
  ['Weekly limits'],
  ['All models', 'Resets Thu 9:00 AM', '57% used'],
  ['Claude Design', 'You haven’t used Claude Design yet', '0% used'],
];
const PARTLY_REPORTED = [
  ['Current session', 'Resets in 3 hr'],
  ['Current week (all models)', '██ 57% used'],
  ['Current week (Sonnet only)', '█ 3% used', 'Resets Jan 14, 9am (Asia/Tokyo)'],
];
const ONE_LINE_EACH = [['Current session\tResets at 6 PM\t14% used'], ['This week\t57% used']];
const display = fc.constantFrom(HEADED, PARTLY_REPORTED, ONE_LINE_EACH);

const label = fc.oneof(
  fc.constantFrom(
    'Routines',
    'Models',
    'Extra usage',
    'Your bonus',
    'Credits for Claude Code',
    'Bonus for all models',
    'Cowork current session',
    'Daily included routine runs',
    'Monthly spend limit',
    'Spent this week',
    '$5 gift',
  ),
  fc.stringMatching(/^[BGKZ][bgkpz]{3,8}(?: [bgkpz]{2,8}){0,3}$/),
);
const meter = fc.constantFrom('83% used', '83%', '17% left', '███ 140% used');
const reset = fc.constantFrom('Resets in 47 min', 'Resets Feb 1', 'Resets 3/4', 'Resets Sun 1 AM');
const unknownRow = fc
  .tuple(label, meter, reset, fc.constantFrom('\n', '\t', ' · '), fc.nat(3))
  .map(([name, used, resets, between, order]) => {
    const figures = [[used], [resets], [used, resets], [resets, used]][order];
    return { name, text: [name, ...figures].join(between) };
  });
const otherLine = fc
  .constantFrom('Reset for free', 'Resets available: 2', 'Learn more', 'Limits are 50% higher.')
  .map((text) => ({ text }));
const insertions = fc.array(fc.tuple(fc.nat(), fc.oneof(unknownRow, unknownRow, otherLine)), {
  minLength: 1,
  maxLength: 4,
});

function withInserted(parts, inserted) {
  const all = [...parts];
  for (const [place, { text }] of inserted) all.splice(place % (all.length + 1), 0, text);
  return all.join('\n');
}

test('unknown rows between the known ones change nothing, and are named', async () => {
  await fc.assert(
    fc.property(display, insertions, (rows, inserted) => {
      const parts = rows.map((lines) => lines.join('\n'));
      const { windows, left_out } = parse(withInserted(parts, inserted));
      expect(windows).toEqual(parse(parts.join('\n')).windows);
      for (const [, { name = '' }] of inserted) expect(left_out.join()).toContain(name);
    }),
    RUNS,
  );
});

test('an unknown row inside a known one never lends it a figure', async () => {
  await fc.assert(
    fc.property(display, insertions, (rows, inserted) => {
      // The first row is whole, so that there is always something to read.
      const parts = ['Opus only 9% used', ...rows.flat()];
      const plain = parse(parts.join('\n')).windows;
      const onlyRows = inserted.filter(([, { name }]) => name);
      for (const { id, used_percent, resets_at } of parse(withInserted(parts, onlyRows)).windows) {
        const right = plain.find((window) => window.id === id);
        expect([null, right.used_percent]).toContain(used_percent);
        expect([null, right.resets_at]).toContain(resets_at);
      }
    }),
    RUNS,
  );
});

test('unknown meters in JSON change nothing, whether pasted or from Claude Code', async () => {
  const known = { five_hour: { utilization: 0.5 }, seven_day: { resets_at: 1_610_625_600 } };
  const key = fc.stringMatching(/^[bgkpz]{3,8}_[a-z]{3,8}$/);
  const entry = fc.record({ percent: fc.integer(), kind: fc.constant('session') });
  const unknown = fc.dictionary(key, fc.oneof(entry, fc.array(entry, { minLength: 1 })), {
    minKeys: 1,
  });
  const readers = [
    (body) => parse(JSON.stringify(body)),
    (body) => planStateOf(body, now).reading,
    (body) => readingOfEvent({ unifiedWindows: body }, now),
  ];
  await fc.assert(
    fc.property(unknown, fc.boolean(), (added, isFirst) => {
      const body = isFirst ? { ...added, ...known } : { ...known, ...added };
      const [pasted, ...reported] = readers.map((read) => read(body));
      expect(pasted).toEqual({ ...readers[0](known), left_out: Object.keys(added) });
      expect(reported).toEqual(readers.slice(1).map((read) => read(known)));
    }),
    RUNS,
  );
});

test.for([
  ['Current session\nResets in 3 hr\nDaily task limit\n40% used', ['Daily task limit']],
  ['4% used\nAll models\n5% used', ['4% used']],
  ['Current session 5% used\n64% used - Disk', ['Disk']],
  ['Current session 5% used\n64%', ['64%']],
  ['Current session 5% used\nClaude Design\nResets Feb 1, 9:00 AM\n40% used', ['Claude Design']],
  ['Current session 5% used\nTier 2\n40% used', ['Tier 2']],
  [
    '{ "five_hour": { "utilization": 1 }, "seven_day_apps": { "utilization": 300 } }',
    ['Week, Apps'],
  ],
  ['Current session 5% used\nTop models\nOpus 70%\nSonnet 30%', ['Opus', 'Sonnet']],
  ['Current session 5% used\nUsage credits\n$4.10 spent\nResets Mar 1\n8% used', ['Usage credits']],
  ['{ "five_hour": { "utilization": 1 }, "monthly": { "utilization": 3 } }', ['monthly']],
  [
    '{ "limits": [{ "kind": "session", "percent": 1 }, { "kind": "session", "percent": 9, "scope": { "model": "Opus" } }] }',
    ['session Opus'],
  ],
])('%j has one window, and leaves out %j', ([text, names]) => {
  expect(parse(text)).toMatchObject({ windows: [expect.anything()], left_out: names });
});

test.for([
  '41% used\nCurrent session\n60% used\nAll models',
  '41% used Current session 60% used All models',
  'Plan usage limits\n41% used\nCurrent session\nResets in 3 hr\n60% used\nAll models',
])('%j is refused, as each label could have either figure', (text) => {
  expect(() => parse(text)).toThrow('stand before their labels');
});

test.for(['in 3 hr', 'in 2 hr 59 min', '6 PM', '6pm (Europe/Dublin)'])(
  'on one line, an unknown row after “Resets %s” is left out',
  (time) => {
    const known = `Current session 22% used Resets ${time}`;
    const { windows, left_out } = parse(`${known} Daily routines 4% used This week 47% used`);
    expect(windows).toEqual(parse(`${known} This week 47% used`).windows);
    expect(left_out).toEqual(['Daily routines']);
  },
);

test('a check names the meters of Claude Code’s that it left out', () => {
  const limits = {
    five_hour: { utilization: 4 },
    amber_fern: { utilization: 0 },
    extra_usage: { is_enabled: true, utilization: 50 },
  };
  expect(describePlanState(planStateOf(limits, now))).toMatch(
    /4% used\. Left out, because it is not a known plan limit: “amber_fern”\.$/,
  );
});

test('a long list of left-out rows is cut short', () => {
  expect(describeLeftOut('abcdefghijkl'.split(''))).toMatch(/“i”, “j” and 2 more\.$/);
});
