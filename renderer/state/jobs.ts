import type { Screen } from '#shared/fronts/ipc.ts';
import type { JobKind } from '#shared/fronts/jobs.ts';

/** What each kind of job is called while it lasts, and where it is shown. */
export const JOBS: Record<JobKind, { name: string; screen: Screen }> = {
  procedure: { name: 'Running the cases', screen: 'qualify' },
  watch: { name: 'Watching your client', screen: 'qualify' },
  search: { name: 'Preparing a search', screen: 'search' },
  install: { name: 'Installing a release', screen: 'releases' },
  import: { name: 'Importing', screen: 'history' },
  audit: { name: 'Reading session files', screen: 'plan-usage' },
  probe: { name: 'Probing an agent', screen: 'agents' },
  check: { name: 'Checking the prerequisites', screen: 'qualify' },
};
