import { STRESS_EVENTS, stressOf, type StressEventName } from '#shared/cache/stress.ts';
import { failureToExplain, handedOver } from '#shared/trials/fixes.ts';
import type { Miss, Search, SearchResult } from '#shared/trials/search.ts';
import { commandLineOf } from '#shared/trials/spec.ts';
import type { Trial } from '#shared/trials/trial.ts';
import type { Report } from '#shared/report/schema.ts';
import type { Context } from '../context/context.ts';
import { diffsOfFindings, judgedRequestsOf } from './inspect.ts';

/** A run can be deleted while its search is still in progress. */
function reportOf({ store }: Context, trial: Trial | undefined): Report | undefined {
  if (!trial?.run || !store.runs.find(trial.run)) return undefined;
  return store.runs.report(trial.run);
}

function missesOf(context: Context, trial: Trial | undefined): Miss[] {
  const report = reportOf(context, trial);
  if (!report) return [];
  const diffs = diffsOfFindings(context, report);
  return report.findings
    .map((finding, index) => ({ finding, diff: diffs[index] ?? null }))
    .filter(({ finding }) => finding.fails || finding.kind === 'unshared');
}

/** A fix can hide an event that the baseline shows the scenario to have, so both count. */
function untriedEvents(context: Context, search: Search): StressEventName[] {
  const fix = handedOver(search)?.trial;
  if (!fix) return [];
  const runs = [search.trials[0]?.run, fix.run].filter((run) => typeof run === 'string');
  const reached = runs
    .filter((run) => context.store.runs.find(run))
    .flatMap((run) => stressOf(judgedRequestsOf(context, run)))
    .filter(({ result }) => result !== 'not_reached');
  return STRESS_EVENTS.filter((name) => !reached.some(({ event }) => event === name));
}

export function searchResult(context: Context, search: Search): SearchResult {
  const spec = context.store.searches.specOf(search.id);
  const baseline = search.kind === 'mend' ? reportOf(context, search.trials[0]) : undefined;
  return {
    search,
    misses: missesOf(context, failureToExplain(search)),
    not_tried: baseline?.not_tried ?? [],
    untried_events: untriedEvents(context, search),
    command: commandLineOf(spec),
    has_spec: spec !== undefined,
  };
}
