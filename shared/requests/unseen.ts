// Work that Claude Code's own totals show, and no single request does.
import { COUNTERS, byCounter, plus, total, type Tokens } from '../trace/tokens.ts';
import type { Connection } from './connection.ts';
import type { ModelRequest } from './request.ts';

const NOTHING: Tokens = byCounter(() => null);

function added(a: Tokens, b: Tokens): Tokens {
  return byCounter((counter) => plus(a[counter], b[counter]));
}

function tokensBeyond(more: Tokens, less: Tokens): number {
  const excesses = COUNTERS.map((counter) =>
    Math.max(0, (more[counter] ?? 0) - (less[counter] ?? 0)),
  );
  return Number(total(excesses).value);
}

/** Gives each process's totals to its last request. */
export function noteClaims(requests: ModelRequest[], connections: Connection[]): void {
  if (connections.length === 0) return;
  const lasts = new Map(requests.map((request) => [request.origin?.session, request]));
  for (const [session, last] of lasts) {
    const totals = Object.values(session?.totals.model_usage ?? {});
    if (totals.length > 0) last.claimed = totals.reduce(added, NOTHING);
  }
}

function noteInSession(requests: ModelRequest[]): void {
  let [ofProcess, ofSession] = [NOTHING, NOTHING];
  let noted = 0;
  for (const request of requests) {
    ofProcess = added(ofProcess, request.usage);
    ofSession = added(ofSession, request.usage);
    const { claimed } = request;
    if (!claimed) continue;
    // Newer releases carry the totals over when a session is resumed, and older ones start anew.
    const isCarriedOver = tokensBeyond(ofSession, claimed) === 0;
    const unseen = isCarriedOver
      ? tokensBeyond(claimed, ofSession) - noted
      : tokensBeyond(claimed, ofProcess);
    ofProcess = NOTHING;
    if (unseen <= 0) continue;
    request.gaps = { ...request.gaps, unseen_tokens: unseen };
    noted += unseen;
  }
}

/** The totals overlap the requests, so the difference is only ever noted, and never added. */
export function noteUnseenWork(requests: ModelRequest[]): void {
  if (!requests.some(({ claimed }) => claimed)) return;
  for (const own of Map.groupBy(requests, ({ session }) => session).values()) noteInSession(own);
}
