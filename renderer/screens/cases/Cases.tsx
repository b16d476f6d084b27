import type { JSX } from 'react';
import { runtimeTotalLines } from '#shared/report/describe-cases.ts';
import { highlights } from '#shared/report/describe.ts';
import type { Report } from '#shared/report/schema.ts';
import { Offers } from '../../components/Offers.tsx';
import { Page } from '../../components/Page.tsx';
import { Requests } from '../../components/Requests.tsx';
import { RunActions, RunStatus } from '../../components/RunStatus.tsx';
import { Fold, Lines, Sections } from '../../components/content.tsx';
import { CaseChart } from './CaseChart.tsx';
import { Internals } from './Internals.tsx';

export function Cases({ report }: { report: Report }): JSX.Element {
  const hasEnded = report.verdict !== 'running';
  const totals = runtimeTotalLines(report);

  return (
    <Page title="Cache cases" actions={<RunActions report={report} />}>
      <RunStatus report={report} />
      <CaseChart report={report} />
      {hasEnded && <Sections sections={highlights(report, 'window')} />}
      <Offers report={report} />
      <div>
        <Fold title="Each request" open={Boolean(report.options.grow)}>
          <Requests report={report} />
        </Fold>
        {hasEnded && <Internals report={report} />}
        {totals.length > 0 && (
          <Fold title="The runtime’s own totals and list-price estimate">
            <Lines lines={totals} />
          </Fold>
        )}
      </div>
    </Page>
  );
}
