import { z } from 'zod';
import { unique } from '../base/collections.ts';
import { explain, verdictOf, type Reason } from '../messages/fault.ts';
import type { Verdict } from '../messages/reasons.ts';
import { newConnection, type Turn } from '../requests/connection.ts';
import {
  isAllZero,
  isCompleted,
  reportedFigures,
  trustedFigures,
  type DialectId,
} from '../requests/dialects.ts';
import { Ledger } from '../requests/ledger.ts';
import { probeFault } from '../report/probe.ts';
import type { ProbeRecord } from '../run/record.ts';
import { toNotices, type Notice, type PossibleWarning } from '../messages/warnings.ts';
import { scrubPatterns } from '../base/scrub.ts';
import { alertsOf } from '../spending/alerts.ts';
import { ACKNOWLEDGE } from '../thread/thread.ts';
import type { TraceEvent } from '../trace/events.ts';
import {
  COUNTERS,
  byCounter,
  total,
  type Count,
  type Counter,
  type Tokens,
  type Total,
} from '../trace/tokens.ts';
import { descriptorSchema, withCapability, type Descriptor } from './descriptor.ts';
import { withoutSecrets } from './secrets.ts';

/** The second answer is the shorter, so that a figure for one turn falls where a running total cannot. */
export const PROBE_PROMPTS = [
  'Count from one to twelve in words, on one line. Use no tools.',
  ACKNOWLEDGE,
];

/** How far a turn's tokens may be from the context that it filled, and still be the same thing. */
const OCCUPANCY_TOLERANCE = 0.1;

export const storedAgentSchema = z.object({
  descriptor: descriptorSchema,
  built_in: z.boolean(),
  /** Tells one set of variables from another. It is too short to confirm a guess at a secret. */
  variables: z.string().optional(),
  /** An earlier probe saw tokens. */
  has_reported: z.boolean().optional(),
  /** The id of the probe that stands for it. */
  run: z.string().nullable(),
});

export interface Agent extends Omit<z.infer<typeof storedAgentSchema>, 'run'> {
  probe: { record: ProbeRecord; trace: TraceEvent[] } | null;
}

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

export interface AgentReport {
  descriptor: Descriptor;
  built_in: boolean;
  /** The id of its probe's run. */
  run: string | null;
  probed_at: string | null;
  rehearsal: boolean;
  agent_version: string | null;
  verdict: Verdict | null;
  reason: Reason | null;
  turns: TurnReport[];
  scope: Scope;
  /** Null when the figures cannot be added, because their scope is unknown. */
  totals: Record<Counter, Total> | null;
  warnings: Notice[];
}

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

function scopeOf(measured: TurnReport[]): Scope {
  const [first, second] = measured;
  if (measured.every(({ source }) => source === 'claude_sdk')) return 'per_turn';
  if (!first?.tokens || !second?.tokens || first.source !== second.source) return 'unknown';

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

function totalsOf(turns: TurnReport[], scope: Scope): AgentReport['totals'] {
  if (scope === 'unknown' && turns.filter(isMeasured).length > 1) return null;
  const counted = scope === 'running_total' ? turns.slice(-1) : turns;
  return byCounter((counter) =>
    total(counted.map((turn) => (isMeasured(turn) ? (turn.tokens?.[counter] ?? null) : null))),
  );
}

function warningsOf(
  declared: boolean | undefined,
  turns: TurnReport[],
  scope: Scope,
): PossibleWarning[] {
  const measured = turns.filter(isMeasured).length;
  const invalid = unique(turns.flatMap(({ invalid_counters }) => invalid_counters));
  const isContradicted = declared
    ? measured === 0 && turns.some(({ completed }) => completed)
    : measured > 0;
  return [
    declared !== undefined && isContradicted && { code: 'declaration_contradicted', declared },
    scope === 'running_total' && { code: 'running_total' },
    scope === 'unknown' && measured > 0 && { code: 'scope_unknown' },
    turns.some(({ all_zero }) => all_zero) && { code: 'all_zeros' },
    turns.some(({ input_unsettled }) => input_unsettled) && { code: 'input_unsettled' },
    invalid.length > 0 && { code: 'counter_invalid', names: invalid },
  ];
}

export function agentReport({ descriptor, built_in, has_reported, probe }: Agent): AgentReport {
  const ledger = Ledger.of(probe?.trace ?? []);
  const record = probe?.record;
  const [connection = newConnection()] = ledger.connections;
  const turns = connection.sessions.flatMap((session) => session.turns.map(turnReport));
  const measured = turns.filter(isMeasured);
  const scope = measured.length > 0 ? scopeOf(measured) : 'unknown';
  const fault = probe && probeFault(ledger);
  return {
    // Tokens prove the capability. Silence proves nothing, and a declaration is never overwritten.
    descriptor: withCapability(
      withoutSecrets(descriptor, scrubPatterns),
      descriptor.reportsTokenUsage ?? (measured.length > 0 || has_reported || undefined),
    ),
    built_in,
    run: record?.id ?? null,
    probed_at: record?.started_at ?? null,
    rehearsal: record?.options.mode === 'rehearsal',
    agent_version: connection.agent_version,
    verdict: probe && verdictOf(fault),
    reason: fault && explain(fault, record?.adapter),
    turns,
    scope,
    totals: totalsOf(turns, scope),
    warnings: toNotices([
      ...alertsOf(connection.sessions, record?.options.credits ?? null),
      ...warningsOf(descriptor.reportsTokenUsage, turns, scope),
    ]),
  };
}
