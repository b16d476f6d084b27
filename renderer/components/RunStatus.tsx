import type { JSX } from 'react';
import { describeProgress } from '#shared/report/describe.ts';
import { reportVerdict } from '#shared/report/document.ts';
import type { Report } from '#shared/report/schema.ts';
import { isUrgent } from '#shared/spending/alerts.ts';
import { hasWorkInProgress, useFlow } from '../state/flow.ts';
import { goTo } from '../state/navigation.ts';
import { cancelWork, newRun, runAgain } from '../state/runs.ts';
import { Button } from './Button.tsx';
import { Document } from './Document.tsx';
import { Notice } from './Notice.tsx';

export function RunActions({
  report,
  stop = 'Cancel the run',
}: {
  report: Report;
  stop?: string;
}): JSX.Element {
  const isLive = report.mode === 'live';
  const isOtherwiseBusy = useFlow(hasWorkInProgress);
  if (useFlow(({ run }) => run.phase === 'running'))
    return <Button onClick={cancelWork}>{stop}</Button>;
  if (report.verdict === 'running')
    return <Button onClick={newRun}>Leave it to the command line</Button>;
  return (
    <>
      {report.verdict !== 'passed' && (
        <Button disabled={isOtherwiseBusy} onClick={() => void runAgain(report)}>
          Try again
        </Button>
      )}
      <Button
        look="primary"
        onClick={() => goTo(isLive && report.requests.begun > 0 ? 'after' : 'report')}
      >
        Continue
      </Button>
    </>
  );
}

/** The verdict, or how far the run has got and what the user may want to stop it for. */
export function RunStatus({ report }: { report: Report }): JSX.Element {
  if (report.verdict !== 'running') return <Document blocks={[reportVerdict(report, 'window')]} />;
  return (
    <>
      <Notice tone="busy">{describeProgress(report)}</Notice>
      {report.warnings.filter(isUrgent).map(({ message }) => (
        <Notice key={message} tone="warning">
          {message}
        </Notice>
      ))}
    </>
  );
}
