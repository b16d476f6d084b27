// Cost over time under the plan's meters: the data of that picture, and its bars.
import { scaleTime } from 'd3-scale';
import { total } from '../trace/tokens.ts';

/** What requests cost at one time. `at` is that of the first. */
export interface Moment {
  at: number;
  requests: number;
  unpriced_requests: number;
  /** In dollars, in the order of the chart's layers. Null where none was reported. */
  costs: (number | null)[];
}

export interface Meter {
  label: string;
  /** `isOwn` tells the user's readings from Claude Code's. */
  points: { time: number; percent: number; isOwn: boolean; source: string }[];
  resets: number[];
}

export interface Chart {
  from: number;
  to: number;
  /** No session file reaches further back, so an empty stretch before it does not mean no use. */
  knownFrom: number;
  /** `look` names a colour. */
  layers: { label: string; look: string }[];
  moments: Moment[];
  meters: Meter[];
  /** When each live run sent its first request. */
  runs: number[];
  /** The times of the readings at which a bar has to end. */
  cuts: number[];
}

export interface Bar extends Omit<Moment, 'at'> {
  from: number;
  to: number;
}

const ABOUT_SO_MANY_BARS = 80;

/** They lie at round local times and at each reading, so that no bar reaches across a reading. */
export function edgesOf({ from, to, cuts }: Chart): number[] {
  const round = scaleTime().domain([from, to]).ticks(ABOUT_SO_MANY_BARS).map(Number);
  const inner = [...round, ...cuts].filter((time) => time > from && time < to);
  return [...new Set([from, ...inner, to])].sort((a, b) => a - b);
}

/** One between each two edges, also where there was no request. */
export function barsOf(chart: Chart): Bar[] {
  const edges = edgesOf(chart);
  const byEdge = Map.groupBy(chart.moments, ({ at }) => edges.findLast((edge) => edge <= at));
  return edges.slice(0, -1).map((from, index) => {
    const moments = byEdge.get(from) ?? [];
    const sum = (count: (moment: Moment) => number): number =>
      moments.reduce((all, moment) => all + count(moment), 0);
    return {
      from,
      to: edges[index + 1] ?? chart.to,
      requests: sum(({ requests }) => requests),
      unpriced_requests: sum(({ unpriced_requests }) => unpriced_requests),
      costs: chart.layers.map(
        (_, layer) => total(moments.map(({ costs }) => costs[layer] ?? null)).value,
      ),
    };
  });
}
