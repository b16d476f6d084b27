import { expect, test } from 'vitest';
import { planStateOf, readingOfEvent } from './from-runtime.ts';

const now = new Date();

test('a model’s limit is taken from limits[] too', () => {
  const scope = { model: { display_name: 'Fable' } };
  const { reading } = planStateOf({ limits: [{ kind: 'weekly_scoped', percent: 86, scope }] }, now);
  expect(reading.windows).toEqual([{ id: 'seven_day:fable', used_percent: 86, resets_at: null }]);
});

test.for([
  [55, '5500%'],
  [-0.1, '-10%'],
  ['invalid', 'not a number'],
])('the fraction %j is flagged, and stays unknown', ([utilization, given]) => {
  expect(readingOfEvent({ unifiedWindows: { five_hour: { utilization } } }, now)).toMatchObject({
    windows: [{ used_percent: null }],
    problems: [expect.stringContaining(given)],
  });
});
