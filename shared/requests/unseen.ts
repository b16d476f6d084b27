// Work that Claude Code's own totals show, and no single request does.
import { COUNTERS, total, type Tokens } from '../trace/tokens.ts';
import type { Connection } from './connection.ts';
import type { ModelRequest } from './request.ts';

function tokensBeyond(totals: Tokens[], seen: Tokens[]): number {
  let beyond = 0;
  for (const counter of COUNTERS) {
    const [claimed, counted] = [totals, seen].map(
      (all) => total(all.map((one) => one[counter])).value,
    );
    beyond += Math.max(0, (claimed ?? 0) - (counted ?? 0));
  }
  return beyond;
}

/** The totals overlap the requests, so the difference is only ever noted, on a session's last request. */
export function noteUnseenWork(requests: ModelRequest[], connections: Connection[]): void {
  if (connections.length === 0) return;
  const bySession = Map.groupBy(requests, ({ session }) => session);
  for (const { id, totals } of connections.flatMap(({ sessions }) => sessions)) {
    const own = bySession.get(id) ?? [];
    const last = own.findLast(({ is_pass }) => !is_pass);
    const unseen = tokensBeyond(
      Object.values(totals.model_usage),
      own.map(({ usage }) => usage),
    );
    // A resumed session's totals can include those of its earlier processes, so they are not added.
    if (last && unseen > (last.gaps?.unseen_tokens ?? 0))
      last.gaps = { ...last.gaps, unseen_tokens: unseen };
  }
}
