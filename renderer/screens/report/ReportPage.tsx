// A run's report and all that can be done with it, at the end of a run or from the history.
import type { JSX, ReactNode } from 'react';
import { keysOf } from '#shared/base/collections.ts';
import { formatLocal } from '#shared/base/time.ts';
import { FORMATS } from '#shared/report/formats.ts';
import type { Report } from '#shared/report/schema.ts';
import { isJudged } from '#shared/trials/trial.ts';
import { Button } from '../../components/Button.tsx';
import { Page, type Parent } from '../../components/Page.tsx';
import { ExportMenu } from '../../components/export/ExportMenu.tsx';
import { useAction, useReply } from '../../state/api.ts';
import { busyObstacle, useFlow } from '../../state/flow.ts';
import { prepareAgain } from '../../state/run-again.ts';
import { searchFrom } from '../../state/searches.ts';
import { Annotate } from './Annotate.tsx';
import { Compare } from './Compare.tsx';
import { Offers } from './Offers.tsx';
import { RunResult } from './RunResult.tsx';

const NO_COMMAND = 'No fix can be tested, as this watch had no command to run.';

function RunExport({ report, isMain }: { report: Report; isMain: boolean }): JSX.Element {
  const others = keysOf(FORMATS).filter(
    (format) => format !== 'md' && (format !== 'csv' || report.kind === 'procedure'),
  );
  const run = { of: 'run', id: report.id } as const;
  return (
    <ExportMenu
      look={isMain ? 'primary' : 'plain'}
      choices={[{ ...run, format: 'md' }, ...others.map((format) => ({ ...run, format }))]}
    />
  );
}

interface Props {
  report: Report;
  parent?: Parent;
  exit?: ReactNode;
}

export function ReportPage({ report, parent, exit }: Props): JSX.Element {
  const { id, kind, verdict } = report;
  const command = useReply('aboutRun', id).data?.command;
  const busy = useFlow(busyObstacle);
  const { perform, isBusy } = useAction();
  const hasEnded = verdict !== 'running';
  const canRunAgain = hasEnded && (kind === 'procedure' || kind === 'watch');
  const needsFix = kind === 'watch' && verdict === 'failed';
  const fixObstacle = needsFix && command === null ? NO_COMMAND : null;
  const isRetryMain = canRunAgain && !isJudged(report);
  const mustWait = Boolean(busy) || isBusy;

  return (
    <Page
      title="Report"
      parent={parent}
      tools={
        <>
          <small>
            {formatLocal(report.started_at)}, run {id}
          </small>
          {hasEnded && <Annotate report={report} />}
          {hasEnded && <Compare report={report} />}
        </>
      }
      exit={exit}
      hint={hasEnded ? canRunAgain && (busy ?? fixObstacle) : 'The command line is running this.'}
      actions={
        <>
          {canRunAgain && (
            <Button
              look={isRetryMain ? 'primary' : 'plain'}
              disabled={mustWait}
              onClick={() => perform(() => prepareAgain(report))}
            >
              Try again
            </Button>
          )}
          <RunExport report={report} isMain={!isRetryMain && (!needsFix || fixObstacle !== null)} />
          {needsFix && (
            <Button
              look={fixObstacle ? 'plain' : 'primary'}
              disabled={mustWait || !command}
              onClick={() => perform(() => searchFrom(id, { kind: 'mend', releases: [] }))}
            >
              Find a fix
            </Button>
          )}
        </>
      }
    >
      <RunResult report={report}>
        <Offers report={report} hasCommand={Boolean(command)} />
      </RunResult>
    </Page>
  );
}
