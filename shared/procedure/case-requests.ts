// The requests of a run, sorted into the cases that asked for them. A case has the connection of
// its own number.
import type { Predecessors } from '../cache/continuation.ts';
import { judgeRequests, type JudgedRequest } from '../cache/judge.ts';
import type { Connection, Turn } from '../requests/connection.ts';
import { Ledger } from '../requests/ledger.ts';
import { isMainConversation, type ModelRequest } from '../requests/request.ts';
import type { Prompt } from '../trace/prompt.ts';
import { sumOfTokens, type Tokens } from '../trace/tokens.ts';
import { continuedCase, type CaseId } from './cases.ts';

export interface CaseRequests {
  id: CaseId;
  /** Null until its turn has come. */
  connection: Connection | null;
  turns: Turn[];
  /** Those that its prompts led to. */
  asked: JudgedRequest[];
  /** Those that Claude Code made besides. */
  unasked: ModelRequest[];
}

/** The procedure knows what each of its requests continues, and need not work it out. */
function casePredecessors(cases: CaseId[], requests: ModelRequest[]): Predecessors {
  const byConnection = Map.groupBy(
    requests.filter(isMainConversation),
    ({ origin }) => origin?.connection,
  );
  const predecessors: Predecessors = new Map();
  for (const position of cases.keys()) {
    let previous = byConnection.get(continuedCase(cases, position))?.at(-1);
    for (const request of byConnection.get(position) ?? []) {
      if (previous && !request.resends) predecessors.set(request, previous);
      previous = request;
    }
  }
  return predecessors;
}

export function requestsByCase(
  ids: CaseId[],
  { requests, connections }: Ledger,
  minReuse: number,
): { judged: JudgedRequest[]; cases: CaseRequests[] } {
  const judged = judgeRequests(requests, casePredecessors(ids, requests), minReuse);
  const cases = ids.map((id, position): CaseRequests => {
    const opened = connections[position];
    const connection = opened && !opened.is_waiting ? opened : null;
    const own = judged.filter(({ request }) => request.origin?.connection === position);
    return {
      id,
      connection,
      turns: connection?.sessions[0]?.turns ?? [],
      asked: own.filter(({ request }) => isMainConversation(request)),
      unasked: own.flatMap(({ request }) => (isMainConversation(request) ? [] : request)),
    };
  });
  return { judged, cases };
}

export function tokensOf(one: CaseRequests | undefined): Tokens {
  return sumOfTokens(one?.asked.map(({ request }) => request.usage) ?? []);
}

/** The prompt of a case's last turn. */
export function promptOf(one: CaseRequests | undefined): Prompt | undefined {
  return one?.asked.at(-1)?.request.prompt;
}
