import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../base/time.ts';
import { barsOf } from './chart.ts';
import { drawChart } from './drawing.ts';

const from = new Date(2026, 5, 1, 9, 7).getTime();
const moment = (at, usd = 1) => ({ at, requests: 1, unpriced_requests: 0, costs: [usd] });
const chartOf = (fields) => ({
  from,
  to: from + 7 * DAY,
  knownFrom: 0,
  layers: [{ label: 'Output', look: 'output' }],
  moments: [moment(from + HOUR)],
  meters: [],
  runs: [],
  cuts: [],
  ...fields,
});
const textsIn = (shapes) =>
  shapes.flatMap(({ tag, text, children = [] }) => (tag === 'text' ? [text] : textsIn(children)));

test('the bars hold every request once, and none reaches across a reading', async () => {
  const time = fc.integer({ min: from, max: from + DAY - 1 });
  await fc.assert(
    fc.property(fc.array(time), fc.array(time), (times, cuts) => {
      const bars = barsOf(
        chartOf({ to: from + DAY, moments: times.map((at) => moment(at)), cuts }),
      );
      expect(bars.reduce((sum, { requests }) => sum + requests, 0)).toBe(times.length);
      expect(bars.filter((bar) => cuts.some((cut) => cut > bar.from && cut < bar.to))).toEqual([]);
    }),
  );
});

test('a week’s axis names each day, and the legend only what is drawn', () => {
  const texts = textsIn(drawChart(chartOf(), 800).shapes);
  expect(texts.filter((text) => text.endsWith('Jun'))).toHaveLength(7);
  expect(texts.at(-1)).toBe('Output');
  expect(texts).not.toContain('Plan meters');
});

test('meters take room only if they have readings', () => {
  const points = [{ time: from + MINUTE, percent: 12, isOwn: true, source: 'typed' }];
  const withMeter = drawChart(chartOf({ meters: [{ label: 'Week', points, resets: [] }] }), 800);
  expect(withMeter.height).toBeGreaterThan(drawChart(chartOf(), 800).height + 60);
});

test('time that no file covers, and a request with no price, do not look like no use', () => {
  const unpriced = { ...moment(from + 3 * DAY, null), unpriced_requests: 1 };
  const { shapes, spots } = drawChart(
    chartOf({ knownFrom: from + 2 * DAY, moments: [unpriced] }),
    800,
  );
  expect(textsIn(shapes)).toEqual(expect.arrayContaining(['No price', 'No session files']));
  expect([spots[0].lines[1], spots.at(-1).lines[1]]).toEqual([
    'No session file covers this time',
    'No requests',
  ]);
});
