import type { JSX } from 'react';
import { describeProgress } from '#shared/report/describe.ts';
import { reportIn, useFlow } from '../state/flow.ts';

/** Tells a screen reader how the run is going, whichever screen is open. */
export function Announcer(): JSX.Element {
  const line = useFlow((flow) => {
    const report = reportIn(flow);
    return report && describeProgress(report);
  });
  return (
    <output className="unseen" aria-label="Progress">
      {line}
    </output>
  );
}
