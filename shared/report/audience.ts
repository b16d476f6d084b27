// Whom a run's remedies are worded for.
import { routeOfEntryPoint, type Audience, type Route } from '../cache/routes.ts';
import type { Ledger } from '../requests/ledger.ts';
import type { RunRecord } from '../run/record.ts';

function routeOf({ kind }: RunRecord, { connections, requests }: Ledger): Route {
  // Of the files that can be imported, only a log of ACP shows how a session was opened.
  if (kind === 'import') return requests.some(({ setup }) => setup.mcpServers) ? 'acp' : 'unknown';
  if (kind !== 'watch' || connections.length > 0) return 'acp';
  return routeOfEntryPoint(requests.find(({ entry_point }) => entry_point)?.entry_point);
}

export function audienceOf(record: RunRecord, ledger: Ledger): Audience {
  return { route: routeOf(record, ledger), claudeCode: record.runtime.claude_code };
}
