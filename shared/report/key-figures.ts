// The few figures that a run's result opens with.
import { formatCount, formatShare, formatUsd, roundUsd } from '../base/figures.ts';
import { missesIn } from '../cache/findings.ts';
import { reuseSummary } from '../cache/judge.ts';
import type { Figure, FiguresBlock } from '../document/blocks.ts';
import { leavesOutTokens } from '../messages/warnings.ts';
import { isFree } from '../run/modes.ts';
import { COUNTERS, plus, total, type Count } from '../trace/tokens.ts';
import type { Report } from './schema.ts';

/** Null where no request could be compared with the one before it. */
export function lostTokens({ reuse, findings, model_requests }: Report): Count {
  if (reuse.lowest === null) return null;
  // Where less than full reuse is enough, a hit can lose tokens too, and has no finding for them.
  const hits = model_requests.filter(({ outcome }) => outcome === 'hit');
  return plus(missesIn(findings).lost, total(hits.map(({ lost_tokens }) => lost_tokens)).value);
}

export interface Cost {
  requests: number;
  /** Further requests that were stopped as they were leaving, and may have arrived. */
  unconfirmed: number;
  /** At list price. Null if no request has one, or if the run was free. */
  usd: number | null;
  /** Some tokens have no price, or were never reported, so the true figure is higher. */
  is_partial: boolean;
}

export function costOf({ mode, model_requests, spending, warnings }: Report): Cost {
  const { value, reported, of } = total(model_requests.map(({ cost_usd }) => cost_usd));
  const lacksCounter = model_requests.some((request) =>
    COUNTERS.some((counter) => request[counter] === null),
  );
  return {
    requests: spending?.sent ?? of,
    unconfirmed: spending?.unconfirmed ?? 0,
    usd: isFree(mode) ? null : roundUsd(value),
    is_partial: reported < of || lacksCounter || warnings.some(leavesOutTokens),
  };
}

/** How many requests, as a range if some may or may not have arrived. */
export function formatRequests({ requests, unconfirmed }: Cost): string {
  const most = unconfirmed > 0 ? ` to ${formatCount(requests + unconfirmed)}` : '';
  return formatCount(requests) + most;
}

/** A bound that is under a cent says nothing. */
export function describeListPrice({ usd, is_partial }: Cost): string | null {
  if (usd === null || (is_partial && usd < 0.01)) return null;
  return is_partial ? `at least ${formatUsd(usd)}` : formatUsd(usd);
}

function requestsFigure(report: Report): Figure {
  const { mode, spending } = report;
  const cost = costOf(report);
  const price = describeListPrice(cost);
  const priced = price ? `${price} at API list price` : 'no list price';
  return {
    label: spending ? 'Requests sent' : 'Requests',
    value: formatRequests(cost),
    detail: isFree(mode) ? 'nothing spent' : priced,
    look: 'uncached',
  };
}

function cacheFigures(report: Report): Figure[] {
  const lost = lostTokens(report);
  if (lost === null) return [];
  // The report's own `reuse` leaves out the cases that only measure, although those can miss too.
  const { lowest, passed, of } = reuseSummary(
    report.model_requests.map(({ outcome, reusable_tokens, lost_tokens }) => ({
      outcome,
      reusable: reusable_tokens,
      lost: lost_tokens,
    })),
  );
  return [
    {
      label: 'Cache hits',
      value: `${formatCount(passed)} of ${formatCount(of)}`,
      detail: 'follow-up requests',
      look: passed < of ? 'bad' : 'good',
    },
    {
      label: 'Tokens lost',
      value: formatCount(lost),
      detail: 'cached, but not read',
      look: lost > 0 ? 'bad' : 'good',
    },
    {
      label: 'Lowest reuse',
      value: formatShare(lowest),
      detail: 'of the cached prompt',
      look: 'read',
    },
  ];
}

/** Null for a run that has nothing to say about the cache. */
export function keyFigures(report: Report): FiguresBlock | null {
  const figures = cacheFigures(report);
  if (figures.length === 0) return null;
  return { kind: 'figures', figures: [...figures, requestsFigure(report)] };
}
