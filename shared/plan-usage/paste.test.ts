import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { START } from '#fixtures/runs.ts';
import { InputError } from '../base/input.ts';
import { LIMITS } from '../base/limits.ts';
import { parsePaste } from './paste.ts';
import { readingSchema } from './reading.ts';

const sample = (name) => readFileSync(`fixtures/pastes/${name}.txt`, 'utf8');
const parse = (text, zone = 'UTC') => parsePaste(text, { now: new Date(START), zone });
const read = (text, zone) =>
  parse(text, zone).windows.map(
    ({ id, used_percent, resets_at }) => `${id} ${used_percent} ${resets_at?.slice(8, 16) ?? null}`,
  );

const SAMPLES = {
  'settings-page': ['five_hour 14 12T18:12', 'seven_day 57 14T09:00', 'seven_day:opus 9 13T11:30'],
  'usage-command': ['five_hour 28 12T18:30', 'seven_day 71 16T23:00', 'seven_day:sonnet 3 null'],
  'this-week': [
    'five_hour 19 12T19:40',
    'seven_day 38 15T06:00',
    'seven_day:fable 0 15T06:00',
    'seven_day:design 0 null',
  ],
  'limit-resets': ['five_hour 33 12T17:45', 'seven_day 61 14T07:00'],
  'extra-usage': ['five_hour 6 12T16:40', 'seven_day 44 15T21:00'],
  'redrawn-terminal': ['five_hour 15 12T17:30', 'seven_day 48 15T09:00', 'seven_day:sonnet 3 null'],
};

const HABITS = [
  (text) => text.replaceAll('\n', '\r\n'),
  (text) => text.replaceAll('\n', '\n\n'),
  (text) => text.replaceAll('\n', ' \t\n'),
  (text) => text.replaceAll(' ', '\u00a0'),
  (text) => text.replaceAll(' ', '  '),
  (text) => text.replaceAll('%', ' %'),
  (text) => text.replace(/^/gm, '> '),
  (text) => text.toUpperCase(),
  (text) => text.toLowerCase(),
  (text) => `\ufeff${text}`,
];

test.for(Object.entries(SAMPLES))(
  '%s is read the same however it was copied',
  async ([name, windows]) => {
    await fc.assert(
      fc.property(fc.shuffledSubarray(HABITS), (habits) => {
        expect(read(habits.reduce((text, habit) => habit(text), sample(name)))).toEqual(windows);
      }),
    );
  },
);

test('the order of the windows does not matter', () => {
  const reversed = sample('usage-command').split('\n\n').toReversed().join('\n');
  expect(read(reversed)).toEqual(SAMPLES['usage-command'].toReversed());
});

test.for([
  ['Current session: 5% used · resets Jan 12 at 9:10pm (Asia/Kolkata)', ['five_hour 5 12T15:40']],
  [
    'Current session 5% used Resets in 1 hr All models 6% used',
    ['five_hour 5 12T16:00', 'seven_day 6 null'],
  ],
  ['Current session 5% used\nResets in half an hour', ['five_hour 5 12T15:30']],
  ['Weekly limits All models 6% used', ['seven_day 6 null']],
  ['{ "seven_day": { "resets_at": "2021-01-14 09:00:00+0100" } }', ['seven_day null 14T08:00']],
  ['41% used - Current session', ['five_hour 41 null']],
  ['Current session\n30% left', ['five_hour 70 null']],
  ['Current session\nStarts when a message is sent\n0% used', ['five_hour 0 null']],
  [
    'Current session\nResets in 5 min\nAll models\n2,5% used',
    ['five_hour null 12T15:05', 'seven_day 2.5 null'],
  ],
  [
    'Current session\nResets in 3 hr\nClaude Design\n40% used',
    ['five_hour null 12T18:00', 'seven_day:design 40 null'],
  ],
  ['Weekly limits\nNova 2\nResets Wed 1:00 PM\n7% used', ['seven_day:nova 2 7 13T13:00']],
  [
    'Current session\n0% used\nThis week\nResets Fri 7:00 PM\n0% used',
    ['five_hour 0 null', 'seven_day 0 15T19:00'],
  ],
  ['Current session\n5%\nSonnet\n7%', ['five_hour 5 null', 'seven_day:sonnet 7 null']],
  ['All models\n5% used\nYou’ve used 90% of your session limit · resets 6pm', ['seven_day 5 null']],
  [
    JSON.stringify({
      five_hour: { utilization: 9, resets_at: '2021-01-12T18:00:00.123456+00:00' },
      seven_day_opus: null,
      extra_usage: { is_enabled: true, utilization: 50 },
      limits: [
        { kind: 'session', percent: 9 },
        { kind: 'weekly_scoped', percent: 61, scope: { model: { display_name: 'Fable' } } },
      ],
    }),
    ['five_hour 9 12T18:00', 'seven_day:fable 61 null'],
  ],
  [
    JSON.stringify({
      context_window: { used_percentage: 66 },
      rate_limits: { seven_day: { used_percentage: 2.5, resets_at: 1_610_625_600 } },
    }),
    ['seven_day 2.5 14T12:00'],
  ],
])('%j is %j', ([text, windows]) => {
  expect(read(text)).toEqual(windows);
});

test('a time with no zone is in the machine’s', () => {
  expect(read('All models\nResets Thu 9:00 AM', 'America/Denver')).toEqual([
    'seven_day null 14T16:00',
  ]);
});

test.for([
  ['Last updated: just now', false],
  ['Last updated: 20 minutes ago', true],
  ['Showing last-known usage', true],
])('%j makes a reading old: %s', ([line, stale]) => {
  expect(parse(`Current session\n4% used\n${line}`).stale).toBe(stale);
});

test.for([
  ['Sales are up 12%', 'it has no label'],
  ['Current session', 'it has no percentage or reset time'],
  ['Current session\n140% used', 'not a percentage from 0 to 100'],
  ['Current session 4% used\nCurrent session 5% used', 'appears twice'],
  ['Current session\n4% used\n5% used', 'two percentages'],
  ['Weekly limits\nSome new thing\n40% used', '“Some new thing”'],
  ['All models\nResets whenever\n5% used', '“whenever” is not a time'],
  ['{ "five_hour": { "utilization": 5500 } }', 'Current session was given as 5500%'],
  [
    '{ "five_hour": { "utilization": 1 }, "limits": [{ "kind": "session", "percent": 30 }] }',
    'both 1% and 30%',
  ],
  ['Current session 5% used\nResets in 30 hr', 'Current session: “in 30 hr” is too far away'],
  ['All models 5% used\nResets Jan 25, 9am', 'too far away'],
  ['{ "context_window": {} }', 'holds no plan usage'],
  ['{ "five_hour":', 'not valid JSON'],
  ['All models\nResets 3/4 9:00 AM', 'more than one way'],
  ['All models\nResets 9am (Mars/Olympus)', 'not a known time zone'],
])('%j is refused: %s', ([text, reason]) => {
  expect(() => parse(text)).toThrow(reason);
});

test('a paste past the limit is refused', () => {
  expect(() => parse('1'.repeat(LIMITS.pasteBytes + 1))).toThrow('longer than 65,536');
});

test('any jumble of a display’s words is a valid reading or a clear refusal', async () => {
  const words = Object.keys(SAMPLES).flatMap((name) => sample(name).split(/(?<=\s)/));
  const lines = Object.keys(SAMPLES).flatMap((name) => sample(name).split(/(?<=\n)/));
  const piece = fc.oneof(
    fc.constantFrom(...words),
    fc.constantFrom(...lines),
    fc.string({ unit: 'binary' }),
  );
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      try {
        expect(readingSchema.safeParse(parse(pieces.join(''))).error).toBeUndefined();
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
  );
});

test.for([
  ['All models: 31% used (Resets Sat 8:00 AM)', ['seven_day 31 16T08:00']],
  ['All models: 31% used [resets Sat 8:00 AM (Europe/Paris)]', ['seven_day 31 16T07:00']],
  ['Current session\n<1% used\nResets in 3 hr 12', ['five_hour 0 12T18:12']],
])('%j is read whole', ([text, windows]) => {
  expect(read(text)).toEqual(windows);
});

test.for([
  ['Battery 64% used', '“Battery”'],
  ['Current session 5% used\nResets in 3 hr 12 min 40', 'not a time'],
])('%j is refused', ([text, message]) => {
  expect(() => parse(text)).toThrow(message);
});

test('a display whose session has been reset since is marked as old', () => {
  expect(
    ['11:00 PM', '6:00 PM'].map((time) => parse(`Current session 5% used\nResets ${time}`).stale),
  ).toEqual([true, false]);
});

test('JSON whose reset has passed is old too', () => {
  const body = (resets_at) => JSON.stringify({ five_hour: { utilization: 4, resets_at } });
  const times = ['2001-01-01T00:00:00Z', '2999-01-01T00:00:00Z'];
  expect(times.map((time) => parse(body(time)).stale)).toEqual([true, false]);
});
