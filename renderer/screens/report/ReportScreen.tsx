import { useState, type JSX } from 'react';
import { breakdownsIn } from '#shared/report/describe-audit.ts';
import { caseTable } from '#shared/report/describe-cases.ts';
import { describeReading, planUsageLines } from '#shared/report/describe-readings.ts';
import { highlights } from '#shared/report/describe.ts';
import { FORMATS, type Format } from '#shared/report/formats.ts';
import type { Report } from '#shared/report/schema.ts';
import { Button } from '../../components/Button.tsx';
import { Export } from '../../components/Export.tsx';
import { Offers } from '../../components/Offers.tsx';
import { Page } from '../../components/Page.tsx';
import { Requests } from '../../components/Requests.tsx';
import { Verdict } from '../../components/Verdict.tsx';
import { DataTable, Fold, Lines, Sections } from '../../components/content.tsx';
import { Choice } from '../../components/fields.tsx';
import { newRun } from '../../state/runs.ts';
import { Internals } from '../cases/Internals.tsx';
import { Annotate } from './Annotate.tsx';
import { Compare } from './Compare.tsx';

const { csv: _, ...WITHOUT_CASES } = FORMATS;

export function ReportScreen({ report }: { report: Report }): JSX.Element {
  const [format, setFormat] = useState<Format>('md');
  const { readings } = report.plan_usage;
  const sections = [
    ...highlights(report, 'window'),
    { title: 'Plan usage', lines: planUsageLines(report) },
    { title: 'Note', lines: report.note ? [report.note] : [] },
    { title: 'What this does not prove', lines: report.not_proven },
  ];

  return (
    <Page
      title={`Report of run ${report.id}`}
      hasBack={report.kind !== 'import'}
      actions={
        <>
          <Annotate report={report} />
          <Compare report={report} />
          <Button onClick={newRun}>New run</Button>
        </>
      }
    >
      <Verdict report={report} />
      {report.kind === 'procedure' ? (
        <DataTable label="Counters" table={caseTable(report)} />
      ) : (
        <Requests report={report} />
      )}
      {breakdownsIn(report).map(({ title, table }) => (
        <Fold key={title} title={title}>
          <DataTable label={title} table={table} />
        </Fold>
      ))}
      <Offers report={report} />
      <div className="columns">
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
        <div className="stack">
          <Sections sections={sections} />
          {report.kind === 'import' && (
            <Fold title="Protocol logs">
              <Internals report={report} />
            </Fold>
          )}
          {readings.length > 0 && (
            <Fold title="Readings">
              <Lines lines={readings.map(describeReading)} />
            </Fold>
          )}
        </div>
      </div>
    </Page>
  );
}
