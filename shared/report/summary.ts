import { isOperators } from '../plan-usage/reading.ts';
import { alertLabels } from '../spending/alerts.ts';
import type { Count } from '../trace/tokens.ts';
import { costOf, lostTokens, type Cost } from './key-figures.ts';
import type { Report } from './schema.ts';

/** One line of the history. */
export interface RunSummary extends Pick<
  Report,
  'id' | 'kind' | 'mode' | 'verdict' | 'started_at' | 'model' | 'runtime' | 'reuse' | 'note'
> {
  /** The user read the meters before the run, and not yet after it. */
  lacks_after_reading: boolean;
  /** What the service said about spending, in a few words each. */
  alerts?: string[];
  /** Of a watch or an import, or the agent of a probe. */
  client?: string | null;
  /** What earlier releases stored has neither of these two. */
  cost?: Cost;
  lost_tokens?: Count;
}

export function hasOwnReadingAfter({ plan_usage }: Report): boolean {
  return plan_usage.readings.some(({ source, phase }) => isOperators(source) && phase === 'after');
}

export function summarize(report: Report): RunSummary {
  const { id, kind, mode, verdict, started_at, model, runtime, reuse, note } = report;
  const { requests, plan_usage, warnings, client, descriptor } = report;
  const lacks_after_reading =
    !plan_usage.skipped && !hasOwnReadingAfter(report) && requests.begun > 0;
  const names = {
    procedure: null,
    watch: client.name,
    import: client.name,
    probe: descriptor.name,
  };
  return {
    id,
    kind,
    mode,
    verdict,
    started_at,
    model,
    runtime,
    reuse,
    note,
    lacks_after_reading,
    alerts: alertLabels(warnings),
    client: names[kind],
    cost: costOf(report),
    lost_tokens: lostTokens(report),
  };
}

export const OWN_CLIENT = 'Built-in cases';

export function clientName({ kind, client }: RunSummary): string {
  if (kind === 'procedure') return OWN_CLIENT;
  return client ?? 'Not named';
}

export function hasSpent({ mode, requests }: Report): boolean {
  return mode === 'live' && requests.begun > 0;
}

/** If the store itself stopped a run, the report in hand may be the only one. */
export function wasStored({ reason }: Report): boolean {
  return !reason?.code.startsWith('store_');
}
