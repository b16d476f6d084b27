import type { JSX } from 'react';
import type { JobView } from '#shared/fronts/jobs.ts';
import { describeProgress } from '#shared/report/describe.ts';
import { Button } from '../components/Button.tsx';
import { Waiting } from '../components/Notice.tsx';
import { jobInProgress, useFlow, type Flow } from '../state/flow.ts';
import { JOBS } from '../state/jobs.ts';
import { showJob } from '../state/navigation.ts';
import { cancelWork } from '../state/runs.ts';

const SEARCHES = {
  mend: 'Finding a fix',
  sweep: 'Comparing releases',
  bisect: 'Bisecting releases',
};

/** Whether the page on screen already shows the job, with its own way to stop it. */
function isOnScreen({ kind, id, search }: JobView, { screen, run, openedSearch }: Flow): boolean {
  if (kind === 'procedure' || kind === 'watch')
    return screen === 'qualify' && run.phase === 'running' && run.id === id;
  if (search) return screen === 'search' && openedSearch === search.id;
  return screen === 'releases' && (kind === 'search' || kind === 'install');
}

/** The work in progress, from every other screen. */
export function Work(): JSX.Element | null {
  const flow = useFlow();
  const job = jobInProgress(flow);
  if (!job || isOnScreen(job, flow)) return null;
  const name = job.search ? SEARCHES[job.search.kind] : JOBS[job.kind].name;
  const detail = job.report ? describeProgress(job.report) : job.activity;
  return (
    <aside className="work" aria-label="Work in progress">
      <Waiting>{[name, detail].filter(Boolean).join(': ')}</Waiting>
      {job.report?.mode === 'live' && <span className="tag live">Live</span>}
      <Button look="link" onClick={() => showJob(job)}>
        Show
      </Button>
      <Button look="link" onClick={cancelWork}>
        Stop it
      </Button>
    </aside>
  );
}
