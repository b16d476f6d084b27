import { useState, type JSX } from 'react';
import { FORMATS, type Format } from '#shared/report/formats.ts';
import type { Report } from '#shared/report/schema.ts';
import { Button } from '../../components/Button.tsx';
import { Export } from '../../components/Export.tsx';
import { Offers } from '../../components/Offers.tsx';
import { Page } from '../../components/Page.tsx';
import { RunResult } from '../../components/RunResult.tsx';
import { Fold } from '../../components/content.tsx';
import { Choice } from '../../components/fields.tsx';
import { stepsFor } from '../../state/flow.ts';
import { newRun } from '../../state/runs.ts';
import { Internals } from '../cases/Internals.tsx';
import { Annotate } from './Annotate.tsx';
import { Compare } from './Compare.tsx';

const { csv: _, ...WITHOUT_CASES } = FORMATS;

export function ReportScreen({ report }: { report: Report }): JSX.Element {
  const [format, setFormat] = useState<Format>('md');
  // An import or a probe has no other screen on which its logs could be read.
  const hasSteps = stepsFor(report).length > 0;
  const logs = !hasSteps && (
    <Fold title="Protocol logs">
      <Internals report={report} />
    </Fold>
  );

  return (
    <Page
      title={`Report of run ${report.id}`}
      hasBack={hasSteps}
      actions={
        <>
          <Annotate report={report} />
          <Compare report={report} />
          <Button onClick={newRun}>New run</Button>
        </>
      }
    >
      <RunResult report={report} internals={logs}>
        <Offers report={report} />
        <section className="stack tight">
          <h2>Export, with no account identifiers</h2>
          <Choice
            legend="Format"
            look="switch"
            options={report.kind === 'procedure' ? FORMATS : WITHOUT_CASES}
            value={format}
            onChange={setFormat}
          />
          <Export document={{ of: 'run', id: report.id, format }} />
        </section>
      </RunResult>
    </Page>
  );
}
