import { z } from 'zod';
import { explain, verdictOf, type Fault, type Reason, type Verdict } from '../reasons.ts';
import { ACKNOWLEDGE } from '../run/thread.ts';
import { faultSchema, timeSchema, type Notice } from '../schemas.ts';
import { keysOf } from '../text.ts';
import { sessionSchema, type Session, type Turn } from '../usage/session.ts';
import {
  COUNTERS,
  byCounter,
  total,
  type Count,
  type Counter,
  type Tokens,
  type Total,
} from '../usage/tokens.ts';
import { turnFault } from '../usage/turn-fault.ts';
import { descriptorSchema, withCapability, type Descriptor } from './descriptor.ts';
import { DIALECTS, type DialectId } from './dialects.ts';

/** The second answer is the shorter, so that a figure for one turn falls where a running total cannot. */
export const PROBE_PROMPTS = [
  'Count from one to twelve in words, on one line. Use no tools.',
  ACKNOWLEDGE,
];

/** How far a turn's tokens may be from the context that it filled, and still be the same thing. */
const OCCUPANCY_TOLERANCE = 0.1;

export const agentSchema = z.object({
  /** As declared, or as an earlier probe found. */
  descriptor: descriptorSchema,
  built_in: z.boolean(),
  /** The latest probe. */
  probe: z
    .object({
      at: timeSchema,
      rehearsal: z.boolean(),
      session: sessionSchema,
      stop: faultSchema.nullable(),
    })
    .nullable(),
});
export type Agent = z.infer<typeof agentSchema>;

export interface TurnReport {
  completed: boolean;
  /** Null when the turn produced no report. */
  tokens: Tokens | null;
  source: DialectId | null;
  by_source: Partial<Record<DialectId, Tokens>>;
  context: Turn['context'];
  cost: Turn['cost'];
}

export type Scope = 'per_turn' | 'running_total' | 'unknown';

export interface AgentReport {
  descriptor: Descriptor;
  built_in: boolean;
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

function turnReport(turn: Turn, session: Session): TurnReport {
  const completed = turn.stop_reason !== null && turn.stop_reason !== 'cancelled';
  // The adapter turns missing counters into zeros, as it does all of them after a cancel.
  const isRaw = turn.requests_begun > 0 || turn.request_ids.length > 0;
  const reported = keysOf(DIALECTS)
    .map((id) => [id, DIALECTS[id].read(turn, session)] as const)
    .filter(
      ([id, tokens]) =>
        (completed || id === 'claude_sdk') && COUNTERS.some((counter) => tokens[counter] !== null),
    );
  const [source = null, tokens = null] =
    reported.find(([id]) => !isRaw || id === 'claude_sdk') ?? [];
  return {
    completed,
    tokens,
    source,
    by_source: Object.fromEntries(reported),
    context: turn.context,
    cost: turn.cost,
  };
}

function scopeOf(measured: TurnReport[]): Scope {
  const [first, second] = measured;
  if (measured.every(({ source }) => source === 'claude_sdk')) return 'per_turn';
  if (!first?.tokens || !second?.tokens || first.source !== second.source) return 'unknown';

  const [before, after] = [first.tokens, second.tokens];
  const pairs = COUNTERS.flatMap((counter) =>
    before[counter] === null || after[counter] === null
      ? []
      : { from: before[counter], to: after[counter] },
  );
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
  if (scope === 'unknown' && turns.filter(({ tokens }) => tokens).length > 1) return null;
  const counted = scope === 'running_total' ? turns.slice(-1) : turns;
  return byCounter((counter) => total(counted.map(({ tokens }) => tokens?.[counter] ?? null)));
}

function warningsOf(declared: boolean | undefined, turns: TurnReport[], scope: Scope): Notice[] {
  const measured = turns.filter(({ tokens }) => tokens).length;
  const warnings: [boolean, string, string][] = [
    [
      declared === false && measured > 0,
      'declaration_contradicted',
      'It is declared not to report token usage, but it did.',
    ],
    [
      declared === true && measured === 0 && turns.some(({ completed }) => completed),
      'declaration_contradicted',
      'It is declared to report token usage, but no turn did.',
    ],
    [
      scope === 'running_total',
      'running_total',
      'Its figures are a running total, so the last one stands for the session.',
    ],
    [
      scope === 'unknown' && measured > 0,
      'scope_unknown',
      'It cannot be told whether its figures are per turn or a running total, so they are not added.',
    ],
  ];
  return warnings.filter(([applies]) => applies).map(([, code, message]) => ({ code, message }));
}

function faultOf({ session, stop }: NonNullable<Agent['probe']>): Fault | null {
  const failure = session.turns.flatMap((turn) =>
    turn.error || turn.stop_reason === 'cancelled' ? (turnFault(turn) ?? []) : [],
  );
  // A stored probe that never ended was cut off with its console.
  return stop ?? session.fault ?? failure[0] ?? (session.ended ? null : { code: 'interrupted' });
}

export function agentReport({ descriptor, built_in, probe }: Agent): AgentReport {
  const turns = probe?.session.turns.map((turn) => turnReport(turn, probe.session)) ?? [];
  const measured = turns.filter(({ tokens }) => tokens);
  const scope = measured.length > 0 ? scopeOf(measured) : 'unknown';
  const fault = probe && faultOf(probe);
  return {
    // Tokens prove the capability. Silence proves nothing, and a declaration is never overwritten.
    descriptor: withCapability(
      descriptor,
      descriptor.reportsTokenUsage ?? (measured.length > 0 || undefined),
    ),
    built_in,
    probed_at: probe?.at ?? null,
    rehearsal: probe?.rehearsal ?? false,
    agent_version: probe?.session.agent_version ?? null,
    verdict: probe && verdictOf(fault),
    reason: fault && explain(fault),
    turns,
    scope,
    totals: totalsOf(turns, scope),
    warnings: warningsOf(descriptor.reportsTokenUsage, turns, scope),
  };
}
