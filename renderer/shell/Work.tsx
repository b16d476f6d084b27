// Work that goes on, or has ended, away from the screen that is open.
import { useEffect, type JSX } from 'react';
import type { JobKind, JobView } from '#shared/fronts/jobs.ts';
import { toneOf } from '#shared/document/tone.ts';
import { describeProgress } from '#shared/report/describe.ts';
import { Button } from '../components/Button.tsx';
import { Waiting } from '../components/Notice.tsx';
import { Status } from '../components/Status.tsx';
import { StopButton } from '../components/StopButton.tsx';
import { jobInProgress, update, useFlow } from '../state/flow.ts';
import { endingOf, isOnScreen, nameOf, runReportOf } from '../state/jobs.ts';
import { showJob } from '../state/navigation.ts';

function markSeen(kind: JobKind): void {
  update(({ unseen }) => ({ unseen: unseen.filter((other) => other !== kind) }));
}

function InProgress({ job }: { job: JobView }): JSX.Element {
  const report = runReportOf(job);
  const detail = report ? describeProgress(report) : job.activity;
  return (
    <aside className="work busy" aria-label="Work in progress">
      <Waiting>{[nameOf(job), detail].filter(Boolean).join(': ')}</Waiting>
      {job.report?.mode === 'live' && <span className="tag live">Live</span>}
      {(job.report ?? job.search) && (
        <Button look="link" onClick={() => showJob(job)}>
          Show
        </Button>
      )}
      <StopButton look="link">Stop it</StopButton>
    </aside>
  );
}

function Ended({ job }: { job: JobView }): JSX.Element | null {
  const isSeen = useFlow((flow) => isOnScreen(job, flow));
  useEffect(() => {
    if (isSeen) markSeen(job.kind);
  }, [isSeen, job.kind]);

  const ending = endingOf(job);
  if (!ending || isSeen) return null;

  function showResult(): void {
    markSeen(job.kind);
    showJob(job);
  }

  return (
    <aside className={`work ${toneOf(ending.status)}`} aria-label={ending.text}>
      <div role="alert">
        <Status status={ending.status} text={ending.text} />
      </div>
      <Button look="link" onClick={showResult}>
        Show the result
      </Button>
      <Button look="link" onClick={() => markSeen(job.kind)}>
        Dismiss
      </Button>
    </aside>
  );
}

export function Work(): JSX.Element {
  const flow = useFlow();
  const running = jobInProgress(flow);
  const ended = flow.unseen.map((kind) => flow.jobs[kind]).filter((job) => job !== undefined);
  return (
    <>
      {ended.map((job) => (
        <Ended key={job.id} job={job} />
      ))}
      {running && !isOnScreen(running, flow) && <InProgress job={running} />}
    </>
  );
}
