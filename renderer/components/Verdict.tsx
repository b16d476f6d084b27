import type { JSX } from 'react';
import { headline, outcome, subject, toneStatus } from '#shared/report/describe.ts';
import type { Report } from '#shared/report/schema.ts';
import { Notice, Remedy } from './Notice.tsx';
import { toneOf } from './Status.tsx';

export function Verdict({ report }: { report: Report }): JSX.Element {
  return (
    <Notice tone={toneOf(toneStatus(report))}>
      <div className="row">
        <h2>{headline(report)}</h2>
        <span className="muted">{subject(report)}</span>
      </div>
      <Remedy message={outcome(report, 'window')} command={report.reason?.command} />
    </Notice>
  );
}
