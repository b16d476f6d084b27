// What each turn of a probe reported, and how far those figures can be trusted.
import type { PossibleWarning } from '../messages/warnings.ts';
import type { Turn } from '../requests/connection.ts';
import {
  isAllZero,
  isCompleted,
  reportedFigures,
  trustedFigures,
  type DialectId,
} from '../requests/dialects.ts';
import type { Ledger } from '../requests/ledger.ts';
import { COUNTERS, total, type Count, type Tokens } from '../trace/tokens.ts';

/** How far a turn's tokens may be from the context that it filled, and still be the same thing. */
const OCCUPANCY_TOLERANCE = 0.1;

export interface TurnReport {
  completed: boolean;
  /** Null when the turn produced no report. */
  tokens: Tokens | null;
  /** The agent's own total. Where it is all that came, the four counters are null. */
  total_tokens: Count;
  all_zero: boolean;
  input_unsettled: boolean;
  invalid_counters: string[];
  source: DialectId | null;
  by_source: Partial<Record<DialectId, Tokens>>;
  context: Turn['context'];
  /** For the whole session so far. */
  cost: Turn['cost'];
}

export type Scope = 'per_turn' | 'running_total' | 'unknown';

function turnReport(turn: Turn): TurnReport {
  const { source = null, figures } = trustedFigures(turn) ?? {};
  return {
    completed: isCompleted(turn),
    tokens: figures?.tokens ?? null,
    total_tokens: figures?.total ?? null,
    all_zero: figures !== undefined && isAllZero(figures),
    input_unsettled: figures?.isInputUnsettled ?? false,
    invalid_counters: turn.invalid_counters,
    source,
    by_source: Object.fromEntries(
      reportedFigures(turn).map((one) => [one.source, one.figures.tokens]),
    ),
    context: turn.context,
    cost: turn.cost,
  };
}

export function isMeasured({ tokens, all_zero }: TurnReport): boolean {
  return tokens !== null && !all_zero;
}

export function turnsOf({ sessions }: Ledger): TurnReport[] {
  return sessions.flatMap(({ turns }) => turns.map(turnReport));
}

export function scopeOf(turns: TurnReport[]): Scope {
  const measured = turns.filter(isMeasured);
  const [first, second] = measured;
  if (!first) return 'unknown';
  if (measured.every(({ source }) => source === 'claude_sdk')) return 'per_turn';
  if (!first.tokens || !second?.tokens || first.source !== second.source) return 'unknown';

  const [before, after] = [first.tokens, second.tokens];
  const pair = (from: Count, to: Count): { from: number; to: number }[] =>
    from === null || to === null ? [] : [{ from, to }];
  const split = COUNTERS.flatMap((counter) => pair(before[counter], after[counter]));
  const pairs = split.length > 0 ? split : pair(first.total_tokens, second.total_tokens);
  // A running total never falls, and an answered turn cannot leave it where it was.
  const outputStood = after.output_tokens !== null && after.output_tokens === before.output_tokens;
  if (outputStood || pairs.some(({ from, to }) => to < from)) return 'per_turn';

  const used = second.context?.used;
  const fills = (tokens: Count): boolean =>
    Boolean(used && tokens && Math.abs(tokens / used - 1) <= OCCUPANCY_TOLERANCE);
  const isWhole = fills(total(pairs.map(({ to }) => to)).value);
  const isIncrease = fills(total(pairs.map(({ from, to }) => to - from)).value);
  if (isWhole === isIncrease) return 'unknown';
  return isWhole ? 'per_turn' : 'running_total';
}

export function figureWarnings(turns: TurnReport[]): PossibleWarning[] {
  const scope = scopeOf(turns);
  return [
    scope === 'running_total' && { code: 'running_total' },
    scope === 'unknown' && turns.some(isMeasured) && { code: 'scope_unknown' },
    turns.some(({ all_zero }) => all_zero) && { code: 'all_zeros' },
    turns.some(({ input_unsettled }) => input_unsettled) && { code: 'input_unsettled' },
  ];
}
