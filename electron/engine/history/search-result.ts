import { failureToExplain } from '#shared/trials/fixes.ts';
import type { Miss, Search, SearchResult } from '#shared/trials/search.ts';
import { commandLineOf } from '#shared/trials/spec.ts';
import type { Trial } from '#shared/trials/trial.ts';
import type { Report } from '#shared/report/schema.ts';
import type { Context } from '../context/context.ts';
import { inspectRequests } from './inspect.ts';

/** A run can be deleted while its search is still in progress. */
function reportOf({ store }: Context, trial: Trial | undefined): Report | undefined {
  if (!trial?.run || !store.runs.find(trial.run)) return undefined;
  return store.runs.report(trial.run);
}

function missesOf(context: Context, trial: Trial | undefined): Miss[] {
  const report = reportOf(context, trial);
  if (!report) return [];
  const failing = report.findings.filter(({ fails }) => fails);
  const firstRequests = failing.map(({ requests: [number = 0] }) => number - 1);
  const diffs = inspectRequests(context, report.id, firstRequests);
  return failing.map((finding, index) => ({ finding, diff: diffs[index] ?? null }));
}

export function searchResult(context: Context, search: Search): SearchResult {
  const spec = context.store.searches.specOf(search.id);
  const baseline = search.kind === 'mend' ? reportOf(context, search.trials[0]) : undefined;
  return {
    search,
    misses: missesOf(context, failureToExplain(search)),
    not_tried: baseline?.not_tried ?? [],
    command: commandLineOf(spec),
    has_spec: spec !== undefined,
  };
}
