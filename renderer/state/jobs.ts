// What each job is called, where it is shown, and how it ended.
import { probeVerdict } from '#shared/agents/document.ts';
import type { JobKind, JobView } from '#shared/fronts/jobs.ts';
import { reportVerdict } from '#shared/report/document.ts';
import type { Report } from '#shared/report/schema.ts';
import { SEARCH_NAMES, summaryOf } from '#shared/trials/summary.ts';
import type { Flow, Screen } from './flow.ts';

export const JOBS: Record<JobKind, { name: string; screen: Screen }> = {
  procedure: { name: 'Running the cache cases', screen: 'run' },
  watch: { name: 'Watching your client', screen: 'run' },
  search: { name: 'Preparing a search', screen: 'releases' },
  install: { name: 'Installing a release', screen: 'releases' },
  import: { name: 'Importing', screen: 'history' },
  audit: { name: 'Reading session files', screen: 'plan-usage' },
  probe: { name: 'Probing an agent', screen: 'agents' },
  check: { name: 'Checking the prerequisites', screen: 'run' },
};

export function nameOf({ kind, search }: JobView): string {
  return search ? SEARCH_NAMES[search.kind] : JOBS[kind].name;
}

/** Whether the page on screen shows the job, with its own way to stop it and with its result. */
export function isOnScreen({ kind, id, search }: JobView, flow: Flow): boolean {
  const { screen, run, openedSearch } = flow;
  if (kind === 'procedure' || kind === 'watch')
    return screen === 'run' && run.phase !== 'preparing' && run.id === id;
  if (search) return screen === 'search' && openedSearch === search.id;
  return kind === 'probe' && screen === 'agents';
}

export interface Ending {
  status: string;
  text: string;
}

/** A probe and an import send reports too, which are not what they show. */
export function runReportOf({ kind, report }: JobView): Report | undefined {
  return kind === 'procedure' || kind === 'watch' ? report : undefined;
}

/** Null where the action that started the job shows its result or its error, wherever the user is. */
export function endingOf(job: JobView): Ending | null {
  const { kind, search, agent, hasFailed } = job;
  const report = runReportOf(job);
  if (hasFailed) return null;
  if (report) {
    const { status, headline } = reportVerdict(report, 'window');
    return { status, text: `The ${kind === 'watch' ? 'watch' : 'run'} has ended: ${headline}` };
  }
  if (search) {
    const { status, headline } = summaryOf(search);
    return { status, text: `The search has ended: ${headline}` };
  }
  if (agent) {
    const { status, headline } = probeVerdict(agent);
    return { status, text: `The probe has ended: ${headline}` };
  }
  return null;
}
