import type { JSX } from 'react';
import { describeProgress } from '#shared/report/describe.ts';
import type { Report } from '#shared/report/schema.ts';
import { isUrgent } from '#shared/spending/alerts.ts';
import { isRunning, useFlow } from '../state/flow.ts';
import { cancelWork, goTo, newRun, runAgain } from '../state/moves.ts';
import { Button } from './Button.tsx';
import { Notice } from './Notice.tsx';
import { Verdict } from './Verdict.tsx';

export function RunActions({
  report,
  stop = 'Cancel the run',
}: {
  report: Report;
  stop?: string;
}): JSX.Element {
  if (useFlow(isRunning)) return <Button onClick={cancelWork}>{stop}</Button>;
  if (report.verdict === 'running')
    return <Button onClick={newRun}>Leave it to the command line</Button>;
  return (
    <>
      {report.verdict !== 'passed' && (
        <Button onClick={() => void runAgain(report)}>Try again</Button>
      )}
      <Button look="primary" onClick={() => goTo(report.requests.begun > 0 ? 'after' : 'report')}>
        Continue
      </Button>
    </>
  );
}

/** The verdict, or how far the run has got and what the operator may want to stop it for. */
export function RunStatus({ report }: { report: Report }): JSX.Element {
  if (report.verdict !== 'running') return <Verdict report={report} />;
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
