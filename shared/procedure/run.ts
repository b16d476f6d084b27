// A trace, read as the cases of the procedure.
import { z } from 'zod';
import { blocksIn } from '../cache/prompt.ts';
import { judgeRequests, type JudgedRequest } from '../cache/reuse.ts';
import type { ProcedureRecord } from '../run/record.ts';
import type { OtherRequest } from '../trace/events.ts';
import { Ledger } from '../trace/ledger.ts';
import { requestsIn, type TracedRequest } from '../trace/requests.ts';
import { newSession, type Connection, type Session } from '../trace/session.ts';
import { continuedCase, type CaseId } from './cases.ts';

export const blockSchema = z.object({
  role: z.string().describe('"settings", "tool", "instructions", or the role of a message.'),
  characters: z.int(),
  tokens: z.int().describe('The simulator’s estimate.'),
  marked: z.boolean().describe('Whether the block carries a cache mark.'),
  fate: z.enum(['read', 'written', 'uncached']),
});

/** What the simulator saw of a case. */
export interface Inspection {
  /** The prompt of the case's last turn. */
  blocks: (z.infer<typeof blockSchema> & { digest: string; text?: string })[];
  extra_requests: OtherRequest[];
}

export type Case = { id: CaseId; inspection: Inspection | null; judged?: JudgedRequest } & (
  { connection: null; session: null } | { connection: Connection; session: Session }
);

export interface ProcedureRun extends Omit<ProcedureRecord, 'cases'> {
  cases: Case[];
  judged: JudgedRequest[];
}

function inspectionOf({ requests, others }: Ledger, connection: number): Inspection {
  const served = requests.filter((request) => request.served?.connection === connection);
  // An adapter may pass on no raw message that names the request which it was asked for.
  const unnamed = served.filter((request) => !request.origin);
  const turns = requests.filter(
    ({ origin, is_placeholder }) => is_placeholder && origin?.connection === connection,
  );
  const extra = unnamed.slice(turns.length);
  const prompt = served.findLast((request) => !extra.includes(request))?.served?.prompt;
  const blocks = prompt
    ? blocksIn(prompt).map((block, index) => ({
        ...block,
        marked: prompt.marks.includes(index),
        fate:
          index <= prompt.read_through
            ? ('read' as const)
            : index <= prompt.cached_through
              ? ('written' as const)
              : ('uncached' as const),
      }))
    : [];
  return {
    blocks,
    extra_requests: [
      ...extra.map((): OtherRequest => ({ kind: 'model', target: 'POST /v1/messages' })),
      ...others.filter((other) => other.connection === connection),
    ],
  };
}

export function procedureRun(record: ProcedureRecord, ledger: Ledger): ProcedureRun {
  const requests = requestsIn(ledger);
  const judged = judgeRequests(
    requests,
    record.options.min_reuse,
    caseContinuations(record, requests),
  );
  const cases = record.cases.map((id, position): Case => {
    const connection = ledger.connections[position];
    if (!connection) return { id, connection: null, session: null, inspection: null };
    const isInspected = record.options.mode === 'rehearsal' && connection.ended;
    const inspection = connection.migrated
      ? connection.migrated.inspection
      : isInspected
        ? inspectionOf(ledger, position)
        : null;
    return {
      id,
      connection,
      session: connection.sessions[0] ?? newSession(),
      inspection,
      judged: judged.find(({ request }) => request.origin?.connection === position),
    };
  });
  return { ...record, cases, judged };
}

export function sessionOf(run: ProcedureRun, id: CaseId): Session | null {
  return run.cases.find((one) => one.id === id)?.session ?? null;
}

/** The procedure knows what each of its requests continues, and need not work it out. */
function caseContinuations(
  { cases }: ProcedureRecord,
  requests: TracedRequest[],
): Map<TracedRequest, TracedRequest> {
  const byConnection = Map.groupBy(requests, ({ origin }) => origin?.connection);
  const continued = new Map<TracedRequest, TracedRequest>();
  for (const position of cases.keys()) {
    let previous = byConnection.get(continuedCase(cases, position))?.at(-1);
    for (const request of byConnection.get(position) ?? []) {
      if (previous) continued.set(request, previous);
      previous = request;
    }
  }
  return continued;
}
