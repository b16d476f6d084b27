// A chart as SVG shapes. The window and the HTML export both show this one drawing.
import { scaleLinear, scaleTime, type ScaleTime } from 'd3-scale';
import { formatUsd, plural } from '../base/figures.ts';
import { DAY, formatLocal } from '../base/time.ts';
import { total } from '../trace/tokens.ts';
import { barsOf, type Bar, type Chart, type Meter } from './chart.ts';
import {
  LETTER,
  legendOf,
  marker,
  meterPaint,
  paint,
  shape,
  type Key,
  type Shape,
} from './shapes.ts';

const MARGIN = { left: 52, right: 20 };
const HEIGHTS = { title: 24, meters: 64, gap: 8, cost: 120, axis: 26 };
const PIXELS_PER_TICK = 100;
const NARROWEST_BAR = 2;

/** Something to point at, with the lines of its tooltip. */
export interface Spot {
  from: number;
  to: number;
  lines: string[];
}

export interface Drawing {
  width: number;
  height: number;
  /** Of the panels, without their title, the axis and the legend. */
  top: number;
  bottom: number;
  shapes: Shape[];
  x: ScaleTime<number, number>;
  /** In the order of time. A reading's has no length. */
  spots: Spot[];
}

type Scale = Drawing['x'];

function sumOf({ costs }: Bar): number | null {
  return total(costs).value;
}

function describeBar(bar: Bar, { layers, knownFrom }: Chart): string[] {
  const { from, to, requests, unpriced_requests, costs } = bar;
  const [start, end] = [formatLocal(from), formatLocal(to)];
  const time = `${start} to ${end.startsWith(start.slice(0, 10)) ? end.slice(11) : end}`;
  if (requests === 0)
    return [time, from < knownFrom ? 'No session file covers this time' : 'No requests'];
  const usd = sumOf(bar);
  const parts = layers.map(({ label }, at) =>
    costs[at] ? `${label}: ${formatUsd(costs[at])}` : '',
  );
  return [
    time,
    `${plural(requests, 'request')}${usd === null ? '' : `, ${formatUsd(usd)}`}`,
    ...parts.filter(Boolean),
    ...(unpriced_requests > 0 ? [`${plural(unpriced_requests, 'request')} with no price`] : []),
  ];
}

function describePoint(
  { label }: Meter,
  { time, percent, source }: Meter['points'][number],
): string[] {
  return [formatLocal(time), `${label}: ${percent}% (${source})`];
}

function titled(one: Shape, lines: string[]): Shape {
  return { ...one, children: [shape('title', {}, lines.join('\n'))] };
}

function panelFrame(
  title: string,
  x: Scale,
  top: number,
  ticks: [y: number, label: string][],
): Shape[] {
  const [x1, x2] = x.range();
  return [
    shape('text', { x: 0, y: top - 11, fill: paint('text'), fontWeight: 600 }, title),
    ...ticks.flatMap(([y, label]) => [
      shape('line', { x1, x2, y1: y, y2: y, stroke: paint('line') }),
      shape('text', { x: MARGIN.left - 6, y: y + 4, textAnchor: 'end' }, label),
    ]),
  ];
}

function verticalLine(x: number, top: number, bottom: number, look: Shape['attributes']): Shape {
  return shape('line', { x1: x, x2: x, y1: top, y2: bottom, ...look });
}

const RESET = { stroke: paint('muted'), strokeDasharray: '4 3' };
const RUN = { stroke: paint('good'), strokeWidth: 1.5 };
const UNKNOWN = { fill: paint('hover') };

/** Points are not joined, as nothing is known about the time between two readings. */
function meterPanel({ meters }: Chart, x: Scale, top: number): Shape[] {
  const bottom = top + HEIGHTS.meters;
  const percents = meters.flatMap(({ points }) => points.map(({ percent }) => percent));
  const highest = percents.reduce((a, b) => Math.max(a, b), 10);
  const y = scaleLinear([0, highest], [bottom, top]).nice(2);
  const ticks = y.ticks(2).map((tick): [number, string] => [y(tick), `${tick}%`]);
  return [
    ...panelFrame('Plan meters', x, top, ticks),
    ...meters.flatMap((meter, index) => [
      ...meter.resets.map((time) =>
        titled(verticalLine(x(time), top, bottom, { ...RESET, stroke: meterPaint(index) }), [
          `${meter.label} was reset`,
          formatLocal(time),
        ]),
      ),
      ...meter.points.map((point) =>
        titled(
          marker(index, x(point.time), y(point.percent), point.isOwn),
          describePoint(meter, point),
        ),
      ),
    ]),
  ];
}

function barShape(bar: Bar, chart: Chart, x: Scale, y: (usd: number) => number): Shape {
  const left = x(bar.from);
  const width = Math.max(NARROWEST_BAR, x(bar.to) - left - 1);
  const children = [shape('title', {}, describeBar(bar, chart).join('\n'))];
  let below = 0;
  for (const [layer, { look }] of chart.layers.entries()) {
    const usd = bar.costs[layer];
    if (!usd) continue;
    // A bar that is too small to see would look like no use.
    const height = Math.max(below === 0 ? 1 : 0, y(below) - y(below + usd));
    children.push(
      shape('rect', { x: left, width, y: y(below) - height, height, fill: paint(look) }),
    );
    below += usd;
  }
  if (bar.unpriced_requests > 0)
    children.push(
      shape('text', { x: left + width / 2, y: y(below) - 3, textAnchor: 'middle' }, '?'),
    );
  return { ...shape('g', {}), children };
}

function costPanel(chart: Chart, bars: Bar[], x: Scale, top: number): Shape[] {
  const bottom = top + HEIGHTS.cost;
  const highest = bars.reduce((most, bar) => Math.max(most, sumOf(bar) ?? 0), 0.03);
  const y = scaleLinear([0, highest], [bottom, top]).nice(3);
  const ticks = y.ticks(3).map((tick): [number, string] => [y(tick), formatUsd(tick)]);
  const width = x(Math.min(chart.knownFrom, chart.to)) - x(chart.from);
  const unknown = shape('rect', {
    x: x(chart.from),
    width,
    y: top,
    height: HEIGHTS.cost,
    ...UNKNOWN,
  });
  return [
    ...(width > 0 ? [unknown] : []),
    ...panelFrame('Cost at list price', x, top, ticks),
    ...chart.runs.map((time) =>
      titled(verticalLine(x(time), top, bottom, RUN), ['A live run', formatLocal(time)]),
    ),
    ...bars.filter(({ requests }) => requests > 0).map((bar) => barShape(bar, chart, x, y)),
  ];
}

/** Midnight is named by its date, and any other time by the clock. */
function tickLabel(tick: Date, spansYears: boolean): string {
  if (tick.getHours() > 0 || tick.getMinutes() > 0 || tick.getSeconds() > 0)
    return tick.toLocaleTimeString('en-GB', { timeStyle: tick.getSeconds() ? 'medium' : 'short' });
  const year = spansYears ? 'numeric' : undefined;
  return tick.toLocaleDateString('en-GB', { day: 'numeric', month: 'short', year });
}

function timeAxis({ from, to }: Chart, x: Scale, top: number, width: number): Shape[] {
  const spansYears = to - from > 180 * DAY;
  const shapes: Shape[] = [];
  let taken = -Infinity;
  for (const tick of x.ticks(Math.max(3, width / PIXELS_PER_TICK))) {
    const label = tickLabel(tick, spansYears);
    const half = (label.length * LETTER) / 2;
    shapes.push(verticalLine(x(tick), top, top + 4, { stroke: paint('muted') }));
    // Ticks that skip days begin anew with each month, and so can lie side by side.
    if (x(tick) - half < taken) continue;
    shapes.push(shape('text', { x: x(tick), y: top + 16, textAnchor: 'middle' }, label));
    taken = x(tick) + half;
  }
  return shapes;
}

/** Only what the chart shows. */
function keysIn(chart: Chart, bars: Bar[]): Key[] {
  const { meters, layers, runs, from, knownFrom } = chart;
  const square = (look: Shape['attributes']): Shape =>
    shape('rect', { x: -5, y: -5, width: 10, height: 10, ...look });
  const points = meters.flatMap((meter) => meter.points);
  const hollow = marker(0, 0, 0, false);
  const keys: (Key | false)[] = [
    ...meters.map(({ label }, index) => ({ label, sign: marker(index, 0, 0, true) })),
    points.some(({ isOwn }) => !isOwn) && { label: 'Reported by Claude Code', sign: hollow },
    meters.some(({ resets }) => resets.length > 0) && {
      label: 'Reset',
      sign: verticalLine(0, -6, 6, RESET),
    },
    ...layers
      .filter((_, layer) => bars.some(({ costs }) => costs[layer]))
      .map(({ label, look }) => ({ label, sign: square({ fill: paint(look) }) })),
    bars.some((bar) => bar.unpriced_requests > 0) && {
      label: 'No price',
      sign: shape('text', { x: -3, y: 4 }, '?'),
    },
    runs.length > 0 && { label: 'Live run', sign: verticalLine(0, -6, 6, RUN) },
    knownFrom > from && {
      label: 'No session files',
      sign: square({ ...UNKNOWN, stroke: paint('line') }),
    },
  ];
  return keys.filter((key) => key !== false);
}

function spotsOf(chart: Chart, bars: Bar[]): Spot[] {
  const points = chart.meters.flatMap((meter) => meter.points.map((point) => ({ meter, point })));
  const readings = [...Map.groupBy(points, ({ point }) => point.time)].map(([time, read]) => ({
    from: time,
    to: time,
    lines: [...new Set(read.flatMap(({ meter, point }) => describePoint(meter, point)))],
  }));
  const stretches = bars.map((bar) => ({
    from: bar.from,
    to: bar.to,
    lines: describeBar(bar, chart),
  }));
  return [...readings, ...stretches].sort((a, b) => a.from - b.from || a.to - b.to);
}

/** A panel with nothing to show takes no room. */
export function drawChart(chart: Chart, width: number): Drawing {
  const x = scaleTime([chart.from, chart.to], [MARGIN.left, width - MARGIN.right]).clamp(true);
  const hasCosts = chart.moments.length > 0;
  const bars = hasCosts ? barsOf(chart) : [];
  const shapes: Shape[] = [];
  let bottom = 0;
  if (chart.meters.length > 0) {
    shapes.push(...meterPanel(chart, x, HEIGHTS.title));
    bottom = HEIGHTS.title + HEIGHTS.meters;
  }
  if (hasCosts) {
    const top = (bottom && bottom + HEIGHTS.gap) + HEIGHTS.title;
    shapes.push(...costPanel(chart, bars, x, top));
    bottom = top + HEIGHTS.cost;
  }
  const keys = keysIn(hasCosts ? chart : { ...chart, runs: [], knownFrom: 0 }, bars);
  const legend = legendOf(keys, bottom + HEIGHTS.axis, width);
  shapes.push(...timeAxis(chart, x, bottom, width), ...legend.shapes);
  return {
    width,
    height: legend.bottom,
    top: HEIGHTS.title,
    bottom,
    shapes,
    x,
    spots: spotsOf(chart, bars),
  };
}
