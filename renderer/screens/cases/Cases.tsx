import type { JSX } from 'react';
import type { Report } from '#shared/report/schema.ts';
import { Offers } from '../../components/Offers.tsx';
import { Page } from '../../components/Page.tsx';
import { RunResult } from '../../components/RunResult.tsx';
import { RunActions } from '../../components/RunStatus.tsx';
import { Internals } from './Internals.tsx';

export function Cases({ report }: { report: Report }): JSX.Element {
  const hasEnded = report.verdict !== 'running';
  return (
    <Page title="Cache cases" actions={<RunActions report={report} />}>
      <RunResult report={report} internals={hasEnded && <Internals report={report} />}>
        <Offers report={report} />
      </RunResult>
    </Page>
  );
}
