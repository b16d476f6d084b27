import { z } from 'zod';
import { unique } from '../base/collections.ts';
import { explain, verdictOf, whatHappened, type Fault, type Reason } from '../messages/fault.ts';
import type { Verdict } from '../messages/reasons.ts';
import { newConnection, type Connection, type Turn } from '../requests/connection.ts';
import {
  isAllZero,
  isCompleted,
  reportedFigures,
  trustedFigures,
  type DialectId,
} from '../requests/dialects.ts';
import { Ledger } from '../requests/ledger.ts';
import { turnFault } from '../requests/turn-fault.ts';
import { adapterLocationSchema, timeSchema } from '../base/schemas.ts';
import { faultSchema } from '../messages/fault-schemas.ts';
import type { Notice } from '../messages/warnings.ts';
import { scrubPatterns } from '../base/scrub.ts';
import { alertsOf } from '../spending/alerts.ts';
import { consentSchema } from '../spending/consent.ts';
import { ACKNOWLEDGE } from '../thread/thread.ts';
import type { TraceEvent } from '../trace/events.ts';
import {
  COUNTERS,
  byCounter,
  describeInvalid,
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

const STDERR_LINES = 12;

export const agentSchema = z.object({
  descriptor: descriptorSchema,
  built_in: z.boolean(),
  /** Tells one set of variables from another. It is too short to confirm a guess at a secret. */
  variables: z.string().optional(),
  /** An earlier probe saw tokens. */
  has_reported: z.boolean().optional(),
  /** The latest probe. */
  probe: z
    .object({
      at: timeSchema,
      rehearsal: z.boolean(),
      trace: z.custom<TraceEvent[]>(Array.isArray),
      stop: faultSchema.nullable(),
      adapter: adapterLocationSchema.optional(),
      credits: consentSchema.shape.credits.optional(),
    })
    .nullable(),
});
export type Agent = z.infer<typeof agentSchema>;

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

function warningsOf(declared: boolean | undefined, turns: TurnReport[], scope: Scope): Notice[] {
  const measured = turns.filter(isMeasured).length;
  const invalid = unique(turns.flatMap(({ invalid_counters }) => invalid_counters));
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
    [
      turns.some(({ all_zero }) => all_zero),
      'all_zeros',
      'A turn answered, yet gave only zeros. That does not show that the agent reports its tokens.',
    ],
    [
      turns.some(({ input_unsettled }) => input_unsettled),
      'input_unsettled',
      'It is unknown whether its input figure includes the cached tokens: no total settles it.',
    ],
    [invalid.length > 0, 'counter_invalid', describeInvalid(invalid)],
  ];
  return warnings.filter(([applies]) => applies).map(([, code, message]) => ({ code, message }));
}

function probeFault(connection: Connection, stop: Fault | null): Fault | null {
  const failure = connection.sessions
    .flatMap(({ turns }) => turns)
    .flatMap((turn) =>
      turn.error || turn.stop_reason === 'cancelled' ? (turnFault(turn) ?? []) : [],
    );
  // A stored probe that never ended was cut off with its console.
  const fault =
    stop ?? connection.fault ?? failure[0] ?? (connection.ended ? null : { code: 'interrupted' });
  if (fault?.code !== 'login_required' || connection.auth_methods.length === 0) return fault;
  return { ...fault, detail: `It offers: ${connection.auth_methods.join(', ')}` };
}

/** A probe has no protocol log to point to, so the agent's own last words stand in its place. */
function reasonOf(fault: Fault, { adapter, trace }: NonNullable<Agent['probe']>): Reason {
  const reason = explain(fault, adapter);
  if (!reason.message.includes('protocol log')) return reason;
  const stderr = trace
    .flatMap((event) => (event.type === 'closed' ? event.stderr.trim() : []))
    .join('');
  const said = stderr
    ? `It wrote: ${stderr.split('\n').slice(-STDERR_LINES).join(' ')}`
    : 'Start its command in a terminal to see why.';
  return { ...reason, message: `${whatHappened(fault)} ${said}` };
}

export function agentReport({ descriptor, built_in, has_reported, probe }: Agent): AgentReport {
  const [connection = newConnection()] = Ledger.of(probe?.trace ?? []).connections;
  const turns = connection.sessions.flatMap((session) => session.turns.map(turnReport));
  const measured = turns.filter(isMeasured);
  const scope = measured.length > 0 ? scopeOf(measured) : 'unknown';
  const fault = probe && probeFault(connection, probe.stop);
  return {
    // Tokens prove the capability. Silence proves nothing, and a declaration is never overwritten.
    descriptor: withCapability(
      withoutSecrets(descriptor, scrubPatterns),
      descriptor.reportsTokenUsage ?? (measured.length > 0 || has_reported || undefined),
    ),
    built_in,
    probed_at: probe?.at ?? null,
    rehearsal: probe?.rehearsal ?? false,
    agent_version: connection.agent_version,
    verdict: probe && verdictOf(fault),
    reason: fault && probe && reasonOf(fault, probe),
    turns,
    scope,
    totals: totalsOf(turns, scope),
    warnings: [
      ...alertsOf(connection.sessions, probe?.credits),
      ...warningsOf(descriptor.reportsTokenUsage, turns, scope),
    ],
  };
}
