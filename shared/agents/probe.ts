import { z } from 'zod';
import { unique } from '../base/collections.ts';
import { explain, verdictOf, type Reason } from '../messages/fault.ts';
import type { Verdict } from '../messages/reasons.ts';
import { newConnection } from '../requests/connection.ts';
import { Ledger } from '../requests/ledger.ts';
import {
  figureWarnings,
  isMeasured,
  scopeOf,
  turnsOf,
  type Scope,
  type TurnReport,
} from '../report/probe-turns.ts';
import { probeFault } from '../report/probe.ts';
import type { ProbeRecord } from '../run/record.ts';
import { toNotices, type Notice, type PossibleWarning } from '../messages/warnings.ts';
import { scrubPatterns } from '../base/scrub.ts';
import { alertsOf } from '../spending/alerts.ts';
import { ACKNOWLEDGE } from '../thread/thread.ts';
import type { TraceEvent } from '../trace/events.ts';
import { byCounter, total, type Counter, type Total } from '../trace/tokens.ts';
import { descriptorSchema, withCapability, type Descriptor } from './descriptor.ts';
import { withoutSecrets } from './secrets.ts';

/** The second answer is the shorter, so that a figure for one turn falls where a running total cannot. */
export const PROBE_PROMPTS = [
  'Count from one to twelve in words, on one line. Use no tools.',
  ACKNOWLEDGE,
];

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

function totalsOf(turns: TurnReport[], scope: Scope): AgentReport['totals'] {
  if (scope === 'unknown' && turns.filter(isMeasured).length > 1) return null;
  const counted = scope === 'running_total' ? turns.slice(-1) : turns;
  return byCounter((counter) =>
    total(counted.map((turn) => (isMeasured(turn) ? (turn.tokens?.[counter] ?? null) : null))),
  );
}

function warningsOf(declared: boolean | undefined, turns: TurnReport[]): PossibleWarning[] {
  const measured = turns.filter(isMeasured).length;
  const invalid = unique(turns.flatMap(({ invalid_counters }) => invalid_counters));
  const isContradicted = declared
    ? measured === 0 && turns.some(({ completed }) => completed)
    : measured > 0;
  return [
    declared !== undefined && isContradicted && { code: 'declaration_contradicted', declared },
    ...figureWarnings(turns),
    invalid.length > 0 && { code: 'counter_invalid', names: invalid },
  ];
}

export function agentReport({ descriptor, built_in, has_reported, probe }: Agent): AgentReport {
  const ledger = Ledger.of(probe?.trace ?? []);
  const record = probe?.record;
  const [connection = newConnection()] = ledger.connections;
  const turns = turnsOf(ledger);
  const measured = turns.filter(isMeasured);
  const scope = scopeOf(turns);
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
      ...warningsOf(descriptor.reportsTokenUsage, turns),
    ]),
  };
}
